#ifndef TILECALC_KERNEL_INTERFACE_CUBE_H_
#define TILECALC_KERNEL_INTERFACE_CUBE_H_

// The instructions of a cube core. A *fractal* is 16 rows of 32 bytes, and in L0C 16 by 16 elements.

#include "operands.h"

namespace tilecalc::sim {

/// `DataCopy` from a plain matrix into fractals. The target's strides count blocks, and the others elements.
struct FractalCopy {
  Operand target;
  Operand source;
  bool is_by_columns;  // the source lies column by column
  int64_t matrices;
  int64_t rows;
  int64_t columns;
  int64_t source_matrix_stride;
  int64_t source_pitch;
  int64_t column_stride;
  int64_t row_stride;
  int64_t target_matrix_stride;
};

/// The forms of `LoadData` that move whole fractals. Starts and strides count fractals, or in `kSquares`, squares.
struct FractalLoad {
  enum Form : uint8_t { kLine, kRectangle, kSquares, kSpreadSquares };
  const char* name;
  Form form;
  Operand target;
  Operand source;
  int64_t start;
  int64_t count;
  int64_t source_stride;
  int64_t target_stride;  // a gap, except in a rectangle
  bool transposes = false;
  bool is_backwards = false;
  int64_t start_along_depth = 0;  // of a rectangle
  int64_t count_along_depth = 1;
  int64_t target_part_gap = 0;  // between the fractals of a square
  int64_t source_part_gap = 0;
};

/// Loads what goes with the fractals at `target`: MX scales in units of 32 bytes, or sparse indices in units of 128.
struct CompanionLoad {
  Operand target;
  Operand source;
  int64_t first_row;
  int64_t first_column;
  int64_t rows;
  int64_t columns;
  int64_t source_stride;
  int64_t target_stride;
};

/// The size of an image, and its padding on the left, on the right, above and below.
struct FeatureMap {
  int64_t height = 0;
  int64_t width = 0;
  int64_t padding[4] = {};  // NOLINT(modernize-avoid-c-arrays): kernels do without <array>
};

/// One axis of a convolution's window.
struct WindowAxis {
  int64_t size;
  int64_t stride;
  int64_t dilation;
};

/// `LoadData` of a piece of the matrix that has a row for each window of an image.
struct Unfolding {
  const char* name;
  Operand target;
  Operand source;
  int64_t channels;
  WindowAxis vertical;
  WindowAxis horizontal;
  int64_t first_row;
  int64_t rows;
  int64_t first_column;
  int64_t columns;
  bool transposes;
  bool uses_right_map;
  bool has_target_stride;
};

/// What a cube core keeps for later instructions.
struct CubeSettings {
  FeatureMap left_map;
  FeatureMap right_map;
  Scalar padding;
  int64_t boundary = 0;
  int64_t repeat_stride = 0;
  int64_t repeats = 1;
  bool repeats_along_depth = false;
  int64_t target_stride = 0;
  bool has_hf32 = false;
  bool rounds_hf32_away = false;
  int64_t matrices = 1;
  int64_t source_matrix_stride = 0;
  int64_t target_matrix_stride = 0;
  uint64_t scale = 0;
  Operand scales;
};

/// Gives the address of the core's `CubeSettings`.
struct SettingsQuery {};

struct LocalFill {
  const char* name;
  Operand target;
  int64_t repeats;
  int64_t blocks;
  int64_t gap;
  Scalar value;
};

struct Multiplication {
  enum Kind : uint8_t { kPlain, kScaled, kSparse };
  enum Start : uint8_t { kZero, kTarget, kBias };
  const char* name;
  Kind kind;
  Operand target;
  Operand left;
  Operand right;
  Operand bias;  // without it, a bias is at the start of the table
  int64_t m;
  int64_t n;
  int64_t k;
  Start start;
  int64_t unit_flag;
  bool aligns_depth;
  bool takes_plain_row;  // if m is 1
};

/// What `QuantMode_t` says.
struct QuantMode {
  enum Scaling : uint8_t { kNone, kOne, kEachColumn };
  const char* name;
  Type source;  // both are `kOther` in the mode that converts nothing
  Type target;
  Scaling scaling;
  bool needs_950;
};

/// `Fixpipe`, which takes sums out of L0C.
struct Drain {
  enum Layout : uint8_t { kFractals, kRows, kColumns };
  enum Sharing : uint8_t { kFirstCore, kSecondCore, kHalvesOfRows, kHalvesOfColumns };
  const char* name;
  Operand target;
  Operand source;
  Layout layout;
  int64_t rows;
  int64_t columns;
  int64_t source_stride;  // in rows of a fractal, like the next
  int64_t source_matrix_stride;
  int64_t target_stride;  // in elements, like the next
  int64_t target_matrix_stride;
  int64_t matrices;
  QuantMode mode;
  uint64_t scale;
  Operand scales;
  bool has_relu;
  bool splits_channels;
  int64_t unit_flag;
  Sharing sharing = kFirstCore;  // of a target in UB
  int64_t source_row_stride = 1;
};

/// Either kind of core may run these.
using FractalCopyKinds = KindList<FractalCopy, SettingsQuery>;

using CubeKinds = KindList<FractalLoad, CompanionLoad, Unfolding, LocalFill, Multiplication, Drain>;

}  // namespace tilecalc::sim

#endif
