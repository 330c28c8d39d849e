#pragma once

#include "lib/model/case.h"
#include "lib/model/result.h"

namespace tilecalc {

/// The operator's tiling, between the checks and the warnings that every operator shares. Pure.
Result tile(const Case& request);

}  // namespace tilecalc
