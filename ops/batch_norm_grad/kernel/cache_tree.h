#pragma once

#include <cstdint>

#include "ops/batch_norm_grad/kernel/pass.h"

namespace tilecalc::batch_norm_grad {

/// A core's tiles, from its corner of the tensor on. They are numbered with the columns fastest.
struct Grid {
  Split rows;
  Split columns = {.inner = 1, .outer = 1, .tail = 1};
  int64_t first_row = 0;
  int64_t first_column = 0;

  int64_t count() const { return rows.outer * columns.outer; }
  Range rows_of(int64_t tile) const { return rows[tile / columns.outer].shifted(first_row); }
  Range columns_of(int64_t tile) const { return columns[tile % columns.outer].shifted(first_column); }
};

/// Sums the selected channels over the tiles, in pairs, and pairs of pairs. Cache n holds the sum of 2^n tiles with
/// their partners until another such sum is ready, as the bits of a counter do.
Sums sum_in_cache_tree(Pass& pass, const Grid& tiles, const Fold& fold);

}  // namespace tilecalc::batch_norm_grad
