#pragma once

#include "lib/model/operator.h"

namespace tilecalc {

/// Adds to a result from `choose_plan` the warnings about its plan, and the peak use of each memory. It reads the plan
/// as it stands, so that a plan which was edited after it was chosen gets its own warnings.
void audit(const Case& request, Result& result);

/// Warns if the blocks of a cube operator need cores that the platform lacks.
void check_cores(const Case& request, const Plan& plan, Warnings& warnings);

}  // namespace tilecalc
