#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "lib/analysis/sweep/filter.h"
#include "lib/analysis/sweep/point_summary.h"

namespace tilecalc {

/// Tiles the points of a space, filters them and runs them.
class Evaluator {
 public:
  Evaluator(Filter filter, std::optional<RunOptions> run_options, Threads& threads)
      : filter_(std::move(filter)), run_options_(std::move(run_options)), threads_(threads) {}

  /// Then only one thread may probe, because a run takes all of them.
  bool runs() const { return run_options_.has_value(); }

  // Each goes to `tiled.point`.

  /// Does not filter it or run it.
  static void glance(TiledPoint& tiled, PointSummary& summary);

  /// Runs it only if the filter cannot do without.
  void place(TiledPoint& tiled, PointSummary& summary) const;

  void probe(TiledPoint& tiled, PointSummary& summary) const;

 private:
  void execute(TiledPoint& tiled, PointSummary& summary) const;

  Filter filter_;
  std::optional<RunOptions> run_options_;
  Threads& threads_;
};

using SummaryAt = std::function<PointSummary(const Point&)>;
using OnBoundary = std::function<void(const PointSummary& before, const PointSummary& after)>;

/// Reports, in order, the boundaries between two samples that differ on one axis only. A change in `kept` is one too.
/// An axis of integers is bisected down to adjacent integers.
void find_boundaries(const PointSummary& low, const PointSummary& high, size_t axis, const Space& space,
                     const SummaryAt& summary_at, const OnBoundary& report);

}  // namespace tilecalc
