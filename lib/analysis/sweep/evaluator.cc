#include "lib/analysis/sweep/evaluator.h"

namespace tilecalc {

void Evaluator::tile_only(TiledPoint& tiled, PointSummary& summary) {
  tiled.tile_case();
  summary.measure(tiled);
  summary.kept = true;
  summary.run = RunState::kNotRun;
}

void Evaluator::tile_and_filter(TiledPoint& tiled, PointSummary& summary) const {
  tile_only(tiled, summary);
  summary.kept = filter_.keeps_tiling(tiled);
  if (!summary.kept || !filter_.reads_run()) return;
  execute(tiled, summary);
  summary.kept = filter_.keeps_run(tiled);
}

void Evaluator::evaluate(TiledPoint& tiled, PointSummary& summary) const {
  tile_and_filter(tiled, summary);
  if (summary.kept && !filter_.reads_run()) execute(tiled, summary);
}

void Evaluator::execute(TiledPoint& tiled, PointSummary& summary) const {
  if (!run_options_ || !tiled.result.accepted()) return;
  try {
    summary.measure_run(tiled.run.emplace(run(tiled.request, tiled.result, *run_options_, threads_)));
  } catch (const TooLarge&) {
    summary.run = RunState::kTooLarge;
  } catch (const NotRun& refusal) {
    summary.run = RunState::kFailed;  // other points may have other keys, types or chips, and may run
    summary.failure = fmt::format("not run: {}", refusal.what());
  } catch (const Error& error) {
    tiled.fail_here(error);
  }
}

}  // namespace tilecalc
