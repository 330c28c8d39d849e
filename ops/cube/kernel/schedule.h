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

/// The loops of the Ascend C matmul object in its default configuration, as one core runs them.
class Schedule {
 public:
  /// `stage` holds the `buffers_of` this tiling.
  Schedule(Core& core, const CubeTiling& tiling, const Operands& operands, const Stage& stage);

  int64_t output_blocks() const { return rows_.outer * columns_.outer; }

  /// Computes these of the output blocks, which are numbered in the order that the struct gives them.
  void run(const Arguments& arguments, Range blocks);

 private:
  struct Block {
    Range rows;
    Range columns;
  };

  Block block_at(int64_t ordinal) const;
  void run_block(const Arguments& arguments, const Block& block);

  Core& core_;
  const CubeTiling& tiling_;
  KernelOptions options_;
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
