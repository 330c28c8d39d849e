#include "lib/analysis/estimate.h"

#include "lib/base/format.h"
#include "lib/formats/platforms/time_figures.h"
#include "lib/timing/outline.h"

namespace tilecalc {

std::optional<Estimate> estimate_for(const Platform& platform, const Outline& outline, const Explanation& explanation,
                                     Timing timing) {
  if (explanation.trace && explanation.trace->estimate) return on_platform(*explanation.trace->estimate, platform);
  if (!outline.routine) return std::nullopt;
  const timing::Figures figures = timing::figures_of(time_figures(platform));
  if (!figures.is_complete()) {
    return Estimate{
        .unchecked = {fmt::format("{}, and its clock_mhz, gm_gbps and l2_gbps are not known", platform.soc)}};
  }
  const timing::Chip chip = timing::Chip::of(platform);
  timing::Recording recording(figures);
  record(*outline.routine, explanation.sharings, chip, recording);
  return on_platform(estimate_of(recording, chip, timing), platform);
}

Estimate on_platform(Estimate estimate, const Platform& platform) {
  if (auto chip = unchecked_chip(platform)) estimate.unchecked.push_back(*std::move(chip));
  return estimate;
}

}  // namespace tilecalc
