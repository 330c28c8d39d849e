#include "lib/sweep/prober.h"

#include <numeric>

namespace tilecalc {

void Prober::glance(Visit& visit, Sample& sample) {
  visit.arrive();
  sample.measure(visit);
  sample.kept = true;
  sample.run = RunState::kNotRun;
}

void Prober::place(Visit& visit, Sample& sample) const {
  glance(visit, sample);
  sample.kept = filter_.keeps_tiling(visit);
  if (!sample.kept || !filter_.reads_run()) return;
  execute(visit, sample);
  sample.kept = filter_.keeps_run(visit);
}

void Prober::probe(Visit& visit, Sample& sample) const {
  place(visit, sample);
  if (sample.kept && !filter_.reads_run()) execute(visit, sample);
}

void Prober::execute(Visit& visit, Sample& sample) const {
  if (!run_options_ || !visit.result.accepted()) return;
  try {
    const RunReport& report = visit.run.emplace(run(visit.request, visit.result, *run_options_, threads_));
    sample.run = report.passed() ? RunState::kPassed : RunState::kFailed;
    if (!report.passed()) sample.failure = report.failures.front();
  } catch (const TooLargeToRun&) {
    sample.run = RunState::kTooLarge;
  } catch (const Error& error) {
    fail("at {}: {}", visit.space.text_of(visit.point), error.what());
  }
}

void find_boundaries(const Sample& low, const Sample& high, size_t axis, const Space& space, const SampleAt& sample_at,
                     const OnBoundary& report) {
  if (low.kept == high.kept && (!low.kept || low.zone == high.zone)) return;
  Point point = low.point;
  point[axis] = std::midpoint(low.point[axis], high.point[axis]);
  if (!space.axes()[axis].can_bisect() || point == low.point) return report(low, high);
  const Sample middle = sample_at(point);
  find_boundaries(low, middle, axis, space, sample_at, report);
  find_boundaries(middle, high, axis, space, sample_at, report);
}

}  // namespace tilecalc
