#pragma once

#include "lib/model/explanation.h"
#include "lib/model/platform.h"

namespace tilecalc {

/// Gives the estimate from the explanation's run, or else from the outline's routine. There is none without either.
std::optional<Estimate> estimate_for(const Platform& platform, const Outline& outline, const Explanation& explanation,
                                     Timing timing);

/// The engine knows only a platform's figures. This adds whether timings cover the platform itself.
Estimate on_platform(Estimate estimate, const Platform& platform);

}  // namespace tilecalc
