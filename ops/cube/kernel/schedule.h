#pragma once

#include <cstdint>

#include "lib/exec/core.h"
#include "ops/cube/tiling/tiling.h"

namespace tilecalc::cube {

/// A matrix or a vector that starts at an element of a tensor.
struct Operand {
  const Global* tensor = nullptr;
  int64_t offset = 0;
};

struct Arguments {
  Operand a;
  Operand b;
  Operand c;
  Operand bias{};           // a value for each column, which the sums start from
  Operand late_row_bias{};  // a value for each row, which is added to the rounded sums
};

/// A rectangle of the output.
struct Block {
  Range rows;
  Range columns;
};

/// Computes a rectangle that consists of checked blocks, with all the steps of depth as one. No bit depends on how the
/// output is cut into such rectangles.
void multiply(const CubeTiling& tiling, const KernelOptions& options, const Arguments& arguments, const Block& block);

/// The loops of the Ascend C matmul object in its default configuration, as one core runs them.
class Schedule {
 public:
  /// `stage` holds the `buffers_of` this tiling.
  Schedule(Core& core, const CubeTiling& tiling, const Operands& operands, const Stage& stage)
      : Schedule(core, tiling, operands, stage, {.size = tiling.singleCoreM}, {.size = tiling.singleCoreN}) {}

  /// For a core whose share is these rows and columns of the output.
  Schedule(Core& core, const CubeTiling& tiling, const Operands& operands, const Stage& stage, Range rows,
           Range columns);

  int64_t output_blocks() const { return rows_.outer * columns_.outer; }

  /// Takes each step of these output blocks through L1 and L0, and records their writes, but leaves the arithmetic to
  /// `multiply`. They are numbered in the order that the struct gives them.
  void check(const Arguments& arguments, Range blocks);

 private:
  Block block_at(int64_t ordinal) const;
  void check_block(const Arguments& arguments, const Block& block);

  Core& core_;
  const CubeTiling& tiling_;
  KernelOptions options_;
  int64_t first_row_;
  int64_t first_column_;
  Split rows_;
  Split columns_;
  Split depths_;
  int64_t group_size_;
  const Buffer& a_slots_;
  const Buffer& b_slots_;
  const Buffer& a_block_;
  const Buffer& b_block_;
  const Buffer& accumulator_;
  const Buffer* bias_slot_ = nullptr;
  const Buffer* bias_block_ = nullptr;
};

}  // namespace tilecalc::cube
