#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "lib/analysis/sweep/point_summary.h"

namespace tilecalc {

/// What a thread makes of one point.
struct PointOutput {
  PointSummary summary;
  std::string rows;  // to print
  bool has_own_row = false;
  std::vector<PointSummary> between;  // that bisection found on the way from the point before
};

/// The points of a space that are one shard's.
struct Stream {
  const Space& space;
  int64_t first;
  int64_t step;

  /// The shards count on from the `earlier` points of other spaces.
  static Stream of(const Space& space, Shard shard, int64_t earlier);

  int64_t size() const;

  /// Is given `tiled.point`, and a `PointOutput` with no rows and nothing between.
  using Produce = std::function<void(int64_t ordinal, TiledPoint& tiled, PointOutput& output)>;
  using Consume = std::function<void(std::span<const PointOutput> outputs)>;

  /// Has the threads produce a round of points, and the caller consume them in order; then the next. With `one_by_one`
  /// the caller produces each, and may use the threads for it. If they must stop, it consumes the points that have no
  /// gap before them, and returns. An operator that keeps state must be given one thread.
  void for_each_round(Threads& threads, bool one_by_one, const Produce& produce, const Consume& consume) const;
};

}  // namespace tilecalc
