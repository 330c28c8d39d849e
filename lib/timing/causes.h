#pragma once

#include "lib/timing/estimate.h"

namespace tilecalc::timing {

/// Finds the plain reasons for a kernel's slowness. `track` is the one that bounds it.
std::vector<Cause> causes_of(const Recording& recording, const Chip& chip, const Schedule& schedule, size_t track);

}  // namespace tilecalc::timing
