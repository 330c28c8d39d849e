#ifndef TILECALC_KERNEL_INTERFACE_VECTOR_H_
#define TILECALC_KERNEL_INTERFACE_VECTOR_H_

// The vector unit's instructions on tensors in UB.

#include "operands.h"

namespace tilecalc::sim {

// clang-format off
enum class Function : uint8_t {
  kAdd, kSub, kMul, kDiv, kMax, kMin, kAnd, kOr, kNot, kShiftLeft, kShiftRight, kShiftRightRounded,
  kAbs, kRelu, kLeakyRelu, kExp, kLn, kSqrt, kRsqrt, kReciprocal,
  kAddRelu, kSubRelu, kAddReluCast, kSubReluCast, kMulCast, kAxpy, kMulAddDst, kFusedMulAdd, kMulAddRelu,
  kNeg, kAbsSub, kExpSub,
  // The library.
  kSin, kCos, kTan, kAsin, kAcos, kAtan, kSinh, kCosh, kTanh, kAsinh, kAcosh, kAtanh, kErf, kErfc, kLgamma,
  kLog, kLog2, kLog10, kPower, kFmod, kXor, kSign, kFloor, kCeil, kRound, kTrunc, kFrac, kClampMax, kClampMin,
  kHypot, kDigamma, kFasterGeluV2, kSigmoid, kSilu, kSwish, kGelu, kFasterGelu, kReGlu, kSwiGlu, kGeGlu,
};
// clang-format on

/// A source that is not given stands for the scalar.
struct Elementwise {
  const char* name;
  Function function;
  Operand target;
  Operand left;
  Operand right;
  Extent extent;
  Scalar scalar{};
  Scratch scratch{};
  bool keeps_subnormals = false;  // which the 950 otherwise flushes to 0 in a few functions
};

/// Copies the source, or else repeats the scalar.
struct Move {
  const char* name;
  Operand target;
  Operand source;
  Extent extent;
  Scalar scalar{};
};

struct Progression {
  const char* name;
  Operand target;
  Extent extent;
  Scalar first;
  Scalar step;
};

struct Conversion {
  Operand target;
  Operand source;
  Rounding rounding;
  Extent extent;
};

enum class Relation : uint8_t { kLess, kGreater, kEqual, kLessOrEqual, kGreaterOrEqual, kUnequal };

/// Without a target, the bits go into the compare register.
struct Comparison {
  const char* name;
  Operand target;
  Operand left;
  Operand right;
  Relation relation;
  Extent extent;
  Scalar scalar{};
};

struct CompareRegister {
  Operand tensor;
  bool is_loaded;  // from the tensor
};

/// Whichever of the bits and the scalar is missing comes from the compare register.
struct Selection {
  Operand target;
  Operand bits;
  Operand chosen;
  Operand otherwise;
  int32_t mode;
  Extent extent;
  Scalar scalar{};
  bool has_scalar = false;
  bool is_inverted = false;  // a bit of 0 chooses
};

struct Reduction {
  enum Group : uint8_t { kPair, kBlock, kRepeat, kAll };
  enum Layout : uint8_t { kValueIndex, kIndexValue, kValue, kIndex };
  const char* name;
  Fold fold;
  Group group;
  Layout layout;
  Operand target;
  Operand source;
  Extent extent;
  Operand work{};
};

/// `Brcb`.
struct Spread {
  Operand target;
  Operand source;
  int64_t repeats;
};

struct Gathering {
  Operand target;
  Operand source;
  Operand offsets;
  int64_t base;
  Extent extent;
  bool takes_blocks;
};

struct Scattering {
  Operand target;
  Operand source;
  Operand offsets;
  int64_t base;
  Extent extent;
};

/// Each source has `count` elements. The second may be absent where the interleaving is undone.
struct Interleaving {
  bool is_undone;
  Operand targets[2];  // NOLINT(modernize-avoid-c-arrays): kernels do without <array>
  Operand sources[2];  // NOLINT(modernize-avoid-c-arrays)
  int64_t count;
};

/// `GatherMask`, which gives the number of elements that it kept.
struct Compaction {
  Operand target;
  Operand source;
  Operand bits;
  int64_t pattern;  // if there are no bits
  bool has_count;
  int64_t count;
  int64_t repeats;
};

/// Transposes sixteen blocks in each repeat. The operands give the type and the repeat strides.
struct BlockTranspose {
  const char* name;
  const Operand* targets;
  const Operand* sources;
  int64_t repeats;
  bool to_high_half;
  bool from_high_half;
};

/// Sorts runs of 32 values with their indices, or all of them together.
struct Sorting {
  const char* name;
  Operand target;
  Operand values;
  Operand indices;
  int64_t repeats;
  bool is_whole;
  Operand work{};
};

struct Merging {
  Operand target;
  const Operand* sources;   // four
  const uint16_t* lengths;  // likewise
  int64_t valid_bits;
  bool stops_when_one_ends;
  int64_t repeats;
};

struct Extraction {
  Operand values;
  Operand indices;
  Operand pairs;
  int64_t repeats;
};

using VectorKinds =
    KindList<Elementwise, Move, Progression, Conversion, Comparison, CompareRegister, Selection, Reduction, Spread,
             Gathering, Scattering, Interleaving, Compaction, BlockTranspose, Sorting, Merging, Extraction>;

}  // namespace tilecalc::sim

#endif
