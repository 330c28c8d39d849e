#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "lib/analysis/sweep/point_summary.h"

namespace tilecalc {

/// What a thread produces for one point.
struct PointOutput {
  PointSummary summary;
  std::string rows;  // the lines to print: those of `between`, and then the point's own
  bool has_own_row = false;
  std::vector<PointSummary> between;  // under `--cover`, the boundary points that bisection found before this one
};

/// The points of a space that belong to one shard. Their ordinals are `first`, `first + step` and so on.
struct Stream {
  const Space& space;
  int64_t first;
  int64_t step;

  /// `earlier` is the number of points in the spaces before this one, from which the shards continue to take turns.
  static Stream of(const Space& space, Shard shard, int64_t earlier);

  int64_t size() const;

  /// `Produce` is called with `tiled.point` set, and with an `output` whose `rows` and `between` are empty.
  using Produce = std::function<void(int64_t ordinal, TiledPoint& tiled, PointOutput& output)>;
  using Consume = std::function<void(std::span<const PointOutput> outputs)>;

  /// Has the threads produce a round of points, and the calling thread consume them in order, round after round. With
  /// `one_by_one` the calling thread produces each point, and may use the pool for it. After an interruption, only the
  /// points before the first unfinished one are consumed. An operator that keeps state must be given one thread.
  void for_each_round(Threads& threads, bool one_by_one, const Produce& produce, const Consume& consume) const;
};

}  // namespace tilecalc
