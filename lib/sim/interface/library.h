#ifndef TILECALC_KERNEL_INTERFACE_LIBRARY_H_
#define TILECALC_KERNEL_INTERFACE_LIBRARY_H_

// The high-level library's calls, apart from the elementwise functions of one or two values.

#include "operands.h"
#include "vector.h"

namespace tilecalc::sim {

struct Matrix {
  int64_t rows;
  int64_t columns;
  int64_t pitch;       // the elements from one row to the next
  bool is_nz = false;  // it lies in strips of 16 columns
};

/// A tensor, or else a number, which has the type that the absent tensor names.
struct Term {
  Operand tensor{};
  Scalar number{};
};

// Sums, selections and formulas.

struct MatrixReduction {
  enum Kind : uint8_t { kByPattern, kOfRows, kLogical };
  const char* name;
  Kind kind;
  Fold fold;
  bool is_along_rows;  // each row gives one result
  bool spoils_source;
  Operand target;
  Operand source;
  Matrix shape;
  Scratch scratch;
};

struct XorSum {
  Operand target;
  Operand left;
  Operand right;
  int64_t count;
  Scratch scratch;
};

struct RunningSum {
  Operand target;
  Operand last_row;
  Operand source;
  Matrix shape;
  bool is_along_rows;
  Scratch scratch;
};

/// Where an element of the mask is 0, this takes the first source, and elsewhere the second.
struct ByteSelection {
  Operand target;
  Term first;
  Term second;
  Operand mask;
  Matrix shape;
  int64_t mask_pitch;
  Scratch scratch;
};

struct Dropping {
  enum Mode : uint8_t { kByShape, kPaddedBytes, kBytes, kBits, kPaddedBits };
  Mode mode;
  Operand target;
  Operand source;
  Operand mask;
  Matrix shape;
  int64_t mask_pitch;
  float kept_share;
  Scratch scratch;
};

/// An elementwise call of the 950 that has three sources, or whose result has another type than theirs.
struct Formula {
  enum Kind : uint8_t { kFma, kClamp, kWhere, kIsNan, kIsInf, kIsFinite, kNot, kAnd, kOr, kXor };
  const char* name;
  Kind kind;
  Operand target;
  int64_t count;
  Term first;
  Term second{};
  Term third{};
  int32_t single = -1;  // the position of a tensor that stands for its first element
};

struct Philox {
  Operand target;
  int64_t rounds;
  const uint32_t* key;      // two words
  const uint32_t* counter;  // four
  Matrix shape;             // of the stream of numbers. The target has no gaps
};

// Softmax.

/// Each has a value for each row.
struct RowStatistics {
  Operand sums{};
  Operand maxima{};
  Operand means{};
};

struct Softmax {
  enum Form : uint8_t { kPlain, kLog, kSimple, kFlash, kFlashV2, kFlashV3 };
  const char* name;
  Form form;
  Operand target;
  Operand source;
  Matrix shape;
  bool fills_blocks;  // each value of a row is repeated over a block
  Scratch scratch;
  RowStatistics results;
  RowStatistics earlier{};  // of the columns that earlier calls have seen
  Operand corrections{};    // the factors for those calls' results
  Operand own_maxima{};
  int64_t call_number = 1;
  float alpha = 0;
};

struct SoftmaxGradient {
  const char* name;
  Operand target;
  Operand gradient;
  Operand source;
  Matrix shape;
  bool stops_at_sums;
  Scratch scratch;
};

/// Fills the rows whose maximum has these bits, and says whether there were any.
struct SoftmaxAdjustment {
  Operand target;
  Operand maxima;
  Matrix shape;
  bool fills_blocks;
  uint32_t bits;
  Scalar value;
};

// Normalisation.

/// Each has a value for each set of elements that are normalised together.
struct Moments {
  Operand means{};
  Operand variances{};
  Operand inverse_deviations{};
};

struct Normalisation {
  enum Form : uint8_t { kRms, kRows, kColumns, kGroups };
  const char* name;
  Form form;
  Operand target;
  Operand source;
  Operand scale;
  Operand shift;
  Matrix shape;  // for groups, a row is one channel of one image
  float epsilon;
  Scratch scratch;
  Moments results{};
  Moments known{};
  Operand residual{};  // is added to the source times `alpha`
  float alpha = 1;
  int64_t channels = 0;
  int64_t group_size = 0;
};

struct NormalisationGradient {
  Operand target;
  Operand normalised;
  Operand gradient;
  Operand source;
  Moments known;
  Operand scale;
  Matrix shape;
  float epsilon;
  Scratch scratch;
};

struct ParameterGradient {
  Operand of_scale;
  Operand of_shift;
  Operand normalised;
  Operand gradient;
  Matrix shape;
  Scratch scratch;
};

/// Its variances are sums of squared differences.
struct WelfordStep {
  Moments results;
  Moments earlier;
  Operand source;
  int64_t count;
  int64_t kept_count;  // the moments up to here are copied, where they are not computed
  float weight;
  Scratch scratch;
};

/// Without `counts`, the first `head_length` parts each stand for `head_count` values, and the others for `tail_count`.
struct WelfordMerge {
  Moments results;
  Moments parts;
  Operand counts;
  int64_t length;
  int64_t head_length;
  int64_t head_count;
  int64_t tail_count;
  float mean_factor;
  float variance_factor;
  Scratch scratch;
};

// Quantisation, order and layout.

/// How many rows and columns share a scale and an offset. 0 means all.
struct Sharing {
  int64_t rows = 0;
  int64_t columns = 0;
};

struct Quantisation {
  enum Way : uint8_t {
    kQuantise,        // x · scale + offset
    kQuantiseInHalf,  // the same, with every step rounded to half
    kDequantise,      // x · scale
    kAntiQuantise,    // (x + offset) · scale
  };
  const char* name;
  Way way;
  Operand target;
  Operand source;
  Term scale;
  Term offset;
  Matrix shape;
  Sharing sharing;
  Scratch scratch;
  Rounding rounding = Rounding::kNearestEven;
};

/// Gives the first `kept` values of each sorted row, and their indices.
struct Ranking {
  enum Form : uint8_t { kSort, kTop, kTopOfShortRows };
  Form form;
  bool is_by_radix;
  bool is_descending;
  Operand target;
  Operand target_indices;
  Operand source;
  Operand source_indices;
  Operand finished;
  Matrix shape;
  int64_t kept;
  Scratch scratch;
};

struct Broadcasting {
  Operand target;
  Operand source;
  int64_t rank;
  const uint32_t* target_shape;
  const uint32_t* source_shape;
  Scratch scratch;
};

/// Copies the rows, and puts `value` before and after each in the target.
struct Padding {
  const char* name;
  Operand target;
  Operand source;
  Matrix shape;
  int64_t target_pitch;
  int64_t left;
  int64_t right;
  Scalar value;
  Scratch scratch;
};

/// The comments name the extents of `shape`.
struct Reordering {
  enum Kind : uint8_t {
    kSwapLast,        // of three axes
    kSwapFirst,       // likewise
    kReverse,         // likewise
    kHeadsToNd,       // batch, heads, sequence, width of a head: from NZ, with heads and sequence swapped
    kHeadsToNz,       // likewise
    kSplitToNd,       // the same extents: from NZ rows that hold all heads
    kSplitToNz,       // likewise
    kJoinToNd,        // the same extents: to rows that hold all heads
    kJoinToNz,        // likewise
    kToNdc1hwc0,      // N, C, D and H · W
    kFromNdc1hwc0,    // likewise
    kToFractalZ3d,    // likewise
    kFromFractalZ3d,  // likewise
  };
  const char* name;
  Kind kind;
  Operand target;
  Operand source;
  int64_t shape[4];  // NOLINT(modernize-avoid-c-arrays): kernels compile without <array>
  Scratch scratch;
};

using LibraryKinds =
    KindList<MatrixReduction, XorSum, RunningSum, ByteSelection, Dropping, Formula, Philox, Softmax, SoftmaxGradient,
             SoftmaxAdjustment, Normalisation, NormalisationGradient, ParameterGradient, WelfordStep, WelfordMerge,
             Quantisation, Ranking, Broadcasting, Padding, Reordering>;

}  // namespace tilecalc::sim

#endif
