#ifndef TILECALC_KERNEL_INTERFACE_COPIES_H_
#define TILECALC_KERNEL_INTERFACE_COPIES_H_

// Copies to and from UB.

#include "operands.h"

namespace tilecalc::sim {

struct Copy {
  enum Way : uint8_t { kIn, kOut, kWithin };
  enum Form : uint8_t { kCount, kBlocks, kBytes, kLongBytes };  // what `length` counts; the last two are padded
  const char* name;
  Way way;
  Form form;
  Operand target;
  Operand source;
  int64_t length;
  int64_t rows = 1;
  int64_t source_gap = 0;
  int64_t target_gap = 0;
  bool has_padding_value = false;
  int64_t left_padding = 0;
  int64_t right_padding = 0;
  Scalar padding{};
  bool is_compact = false;  // the rows lie end to end in UB
};

/// The strides count elements in an `AxesCopy`, and bytes in `CopyLoops`.
struct CopyAxis {
  int64_t count = 1;
  int64_t source_stride = 0;
  int64_t target_stride = 0;
  int64_t left_padding = 0;
  int64_t right_padding = 0;
};

/// The 950 repeats each later copy of this way in these two loops.
struct CopyLoops {
  Copy::Way way = Copy::kIn;
  CopyAxis inner{};
  CopyAxis outer{};
};

struct AxesCopy {
  static constexpr int kMostAxes = 5;
  Operand target;
  Operand source;
  bool repeats_edges;  // in place of the padding value
  Scalar padding;
  CopyAxis axes[kMostAxes] = {};  // NOLINT(modernize-avoid-c-arrays): from the innermost on
};

struct FillGlobal {
  const char* name;
  Operand target;
  int64_t count;
  Scalar value;
  bool ends_with_barrier;
};

using CopyKinds = KindList<Copy, CopyLoops, AxesCopy, FillGlobal>;

}  // namespace tilecalc::sim

#endif
