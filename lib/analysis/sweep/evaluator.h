#pragma once

#include <optional>

#include "lib/analysis/sweep/filter.h"
#include "lib/analysis/sweep/point_summary.h"

namespace tilecalc {

/// Tiles the points of a space, filters them and runs them.
class Evaluator {
 public:
  Evaluator(Filter& filter, std::optional<RunOptions> run_options, Threads& threads)
      : filter_(filter), run_options_(std::move(run_options)), threads_(threads) {}

  /// Returns true if points are run. Only one thread may then evaluate them, because a run takes all the threads.
  bool runs() const { return run_options_.has_value(); }

  // Each of these tiles the case at `tiled.point`, and overwrites `summary`.
  static void tile_only(TiledPoint& tiled, PointSummary& summary);
  /// Applies the filter too. It runs the point only if the filter asks about the run.
  void tile_and_filter(TiledPoint& tiled, PointSummary& summary) const;
  /// Applies the filter, and runs each point that it keeps if runs were asked for.
  void evaluate(TiledPoint& tiled, PointSummary& summary) const;

 private:
  void execute(TiledPoint& tiled, PointSummary& summary) const;

  Filter& filter_;
  std::optional<RunOptions> run_options_;
  Threads& threads_;
};

}  // namespace tilecalc
