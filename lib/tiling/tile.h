#pragma once

#include "lib/model/case.h"
#include "lib/model/result.h"

namespace tilecalc {

/// The operator's tiling, between the checks and the warnings that every operator shares. Pure.
Result tile(const Case& request);

/// Warns if the blocks of a cube operator need cores that the platform lacks. A vector operator's never do.
void check_cores(const Case& request, const Plan& plan, Warnings& warnings);

}  // namespace tilecalc
