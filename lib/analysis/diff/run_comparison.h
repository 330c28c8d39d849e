#pragma once

#include <vector>

#include "lib/analysis/diff/change.h"
#include "lib/analysis/sweep/tiled_point.h"
#include "lib/formats/results/expectation.h"

namespace tilecalc {

/// Runs two accepted points on the same inputs, and compares their verdicts, their findings and their outputs. It
/// throws `NotRun` if neither can be run.
void compare_runs(TiledPoint& first, TiledPoint& second, const RunOptions& options, Threads& threads,
                  std::vector<ChangeKind>& kinds, std::vector<Difference>& differences);

}  // namespace tilecalc
