#ifndef TILECALC_KERNEL_INTERFACE_SLICED_COPIES_H_
#define TILECALC_KERNEL_INTERFACE_SLICED_COPIES_H_

// The forms of `DataCopy` between global memory and UB that the device makes of many plain copies.

#include "copies.h"

namespace tilecalc::sim {

/// Pieces from `first` to `last` of one axis, with gaps between them. Along the innermost axis a piece has `blocks`
/// blocks, and along the others one index.
struct Slice {
  int64_t first;
  int64_t last;
  int64_t gap;
  int64_t blocks;
  int64_t extent;
};

struct SlicedCopy {
  Copy::Way way;
  Operand target;
  Operand source;
  const Slice* target_slices;  // from the innermost axis on
  const Slice* source_slices;
  int64_t rank;
};

/// Copies matrices from strips of 16 columns in UB to rows in global memory. The strides count elements.
struct StripCopy {
  Operand target;
  Operand source;
  int64_t matrices;
  int64_t rows;
  int64_t columns;
  int64_t target_matrix_stride;
  int64_t target_row_stride;
  int64_t source_matrix_stride;
  int64_t source_strip_stride;
};

using SlicedCopyKinds = KindList<SlicedCopy, StripCopy>;

}  // namespace tilecalc::sim

#endif
