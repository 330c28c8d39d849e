#pragma once

#include "ops/batch_norm_grad/kernel/pass.h"

namespace tilecalc::batch_norm_grad {

/// The arithmetic of inference, apart from its checks. The device's tiles there are narrow strips, and this machine is
/// quicker along whole rows. No bit depends on that.
class InferenceArithmetic {
 public:
  InferenceArithmetic(const Launch& launch, const Recipe& recipe);

  /// Returns true if the recipe's view, with so many rows, is that of the tensors. The calls on all of them need that.
  bool is_whole(int64_t rows) const;

  /// For a tile that has been checked.
  void write_dx(Range rows, Range channels, Range columns) const;

  void write_all_dx(int64_t rows) const;

  /// For channels that come last. With `writes_dx`, each block's dx is written while its dy is in the cache.
  BlockSums sum_all_blocks(const Split& blocks, bool writes_dx) const;

 private:
  /// Calls `work(tile, values, dx)`.
  template <class Work>
  void with_tile(Range rows, Range channels, Range columns, Work work) const;

  const Launch& launch_;
  const Recipe& recipe_;
  Global dy_;
  Global x_;
  Global scale_;
  Global mean_;
  Global variance_;
  Global dx_;
  Stores stores_;
};

}  // namespace tilecalc::batch_norm_grad
