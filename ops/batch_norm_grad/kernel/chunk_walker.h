#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "ops/batch_norm_grad/kernel/pass.h"
#include "ops/batch_norm_grad/tiling/chunks.h"

namespace tilecalc::batch_norm_grad {

/// Takes a pass through the chunks of the one channel that it has selected.
class ChunkWalker {
 public:
  ChunkWalker(Pass& pass, const View& view, const Chunks& chunks);

  /// The chunks' sums fill a cascade of three levels: a full level is summed into one slot of the next.
  /// The result lasts until the next call.
  const Sums& sum();

  void write_dx(const Sums& sums);

 private:
  struct Slot {
    float dbeta = 0;
    float dgamma = 0;

    friend Slot operator+(Slot a, Slot b) { return {a.dbeta + b.dbeta, a.dgamma + b.dgamma}; }
  };

  /// Where some values of a run lie.
  struct Place {
    Range rows;
    Range columns;
  };

  Place place_of(int64_t run, Range values) const;
  Slot sum_values(int64_t run, Range values, const RowSum& row_sum);
  Slot sum_half(int64_t run, int64_t first);
  void push(size_t level, Slot slot);
  Slot drain(size_t level);

  Pass* pass_;
  View view_;
  Chunks chunks_;
  bool by_rows_;
  int64_t runs_;
  std::array<std::vector<Slot>, 3> levels_;
  Sums total_;
};

}  // namespace tilecalc::batch_norm_grad
