#include "lib/analysis/sweep/evaluator.h"

#include <numeric>

namespace tilecalc {

void Evaluator::glance(TiledPoint& tiled, PointSummary& summary) {
  tiled.arrive();
  summary.measure(tiled);
  summary.kept = true;
  summary.run = RunState::kNotRun;
}

void Evaluator::place(TiledPoint& tiled, PointSummary& summary) const {
  glance(tiled, summary);
  summary.kept = filter_.keeps_tiling(tiled);
  if (!summary.kept || !filter_.reads_run()) return;
  execute(tiled, summary);
  summary.kept = filter_.keeps_run(tiled);
}

void Evaluator::probe(TiledPoint& tiled, PointSummary& summary) const {
  place(tiled, summary);
  if (summary.kept && !filter_.reads_run()) execute(tiled, summary);
}

void Evaluator::execute(TiledPoint& tiled, PointSummary& summary) const {
  if (!run_options_ || !tiled.result.accepted()) return;
  try {
    const RunReport& report = tiled.run.emplace(run(tiled.request, tiled.result, *run_options_, threads_));
    summary.run = report.passed() ? RunState::kPassed : RunState::kFailed;
    if (!report.passed()) summary.failure = report.failures.front();
  } catch (const TooLargeToRun&) {
    summary.run = RunState::kTooLarge;
  } catch (const Error& error) {
    fail("at {}: {}", tiled.space.text_of(tiled.point), error.what());
  }
}

void find_boundaries(const PointSummary& low, const PointSummary& high, size_t axis, const Space& space,
                     const SummaryAt& summary_at, const OnBoundary& report) {
  if (low.kept == high.kept && (!low.kept || low.choice == high.choice)) return;
  Point point = low.point;
  point[axis] = std::midpoint(low.point[axis], high.point[axis]);
  if (!space.axes()[axis].can_bisect() || point == low.point) return report(low, high);
  const PointSummary middle = summary_at(point);
  find_boundaries(low, middle, axis, space, summary_at, report);
  find_boundaries(middle, high, axis, space, summary_at, report);
}

}  // namespace tilecalc
