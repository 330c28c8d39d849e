#include "ops/batch_norm_grad/kernel/cache_tree.h"

#include <bit>
#include <utility>

namespace tilecalc::batch_norm_grad {

Sums sum_in_cache_tree(Pass& pass, const Grid& tiles, const Fold& fold) {
  Core& core = pass.core();
  core.positive(tiles.columns.outer, "the count of tiles along a row");
  const auto sum_of = [&](int64_t tile) -> const Sums& {
    return pass.sum(tiles.rows_of(tile), tiles.columns_of(tile));
  };
  if (fold.basic == 0) return sum_of(0);

  std::vector<Sums> caches;
  Sums sums;
  for (int64_t tile = 0; tile < fold.basic; ++tile) {
    sums = sum_of(tile);
    if (tile < fold.partners) sums.add(sum_of(tile + fold.basic));
    const int64_t level = std::countr_one(static_cast<uint64_t>(tile));
    if (level >= fold.caches) {
      core.stop(Hazard::kOutOfBounds,
                Message("core {} stores a sum in cache {} of {}", core.index(), level, fold.caches));
    }
    for (int64_t below = 0; below < level; ++below) sums.add(caches[below]);
    if (level == std::ssize(caches)) caches.emplace_back();
    std::swap(caches[level], sums);
  }
  if (fold.result < 0 || fold.result >= std::ssize(caches)) {
    core.stop(Hazard::kUnwrittenOutput,
              Message("core {} takes its total from cache {}, which it never wrote", core.index(), fold.result));
  }
  return std::move(caches[fold.result]);
}

}  // namespace tilecalc::batch_norm_grad
