#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "lib/analysis/sweep/tiled_point.h"

namespace tilecalc {

/// Throws for what is wrong with every point, so that the error comes before anything is printed.
void require_sweepable(const Space& space, int64_t max_points, bool runs);

inline constexpr int64_t kDefaultMaxPoints = 1'000'000'000;

/// The points of a space that belong to one shard. Their ordinals are `first`, `first + step` and so on.
struct Stream {
  const Space& space;
  int64_t first;
  int64_t step;

  /// `earlier` is the number of points in the spaces before this one, from which the shards continue to take turns.
  static Stream of(const Space& space, Shard shard, int64_t earlier);

  int64_t size() const;
  int64_t ordinal_of(int64_t position) const { return first + (position * step); }

  /// How many outputs the rounds need. With `one_by_one` the calling thread produces each point, and may use the pool
  /// for it.
  int64_t slots(const Threads& threads, bool one_by_one) const;

  /// Produces the points at these positions of the stream, in order, and counts each in `done`. It stops early if the
  /// threads must. The first point's output goes into `slot`.
  using Produce = std::function<void(Range positions, int64_t slot, int64_t& done)>;
  using Consume = std::function<void(Range slots)>;

  /// Has the threads produce the points round after round, while one of them consumes the round before, in order. After
  /// an interruption or an error, only the points before the first unfinished one are consumed. An operator that keeps
  /// state must be given one thread.
  void for_each_round(Threads& threads, int64_t slots, const Produce& produce, const Consume& consume) const;
};

/// Goes through some consecutive points of a stream. One call to a plugin costs more than a point does, so for an
/// operator that keeps state it tiles them together, through `tile_batch`.
class PointWalker {
 public:
  PointWalker(const Stream& stream, Range positions);

  /// Returns the next point, for which the caller then calls `tile_case`.
  TiledPoint& next();

 private:
  void tile_ahead();

  const Stream& stream_;
  Range positions_;
  TiledPoint tiled_;
  std::vector<Case> requests_;  // empty if each point is tiled alone
  std::vector<Result> results_;
  size_t next_ = 0;
  size_t ready_ = 0;  // how many of the results have been computed
};

}  // namespace tilecalc
