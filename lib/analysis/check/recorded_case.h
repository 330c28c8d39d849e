#pragma once

#include <span>
#include <string>

#include "lib/analysis/run/run.h"
#include "lib/base/json/value.h"

namespace tilecalc {

/// The case with its platform and a new `expect`, ready for `check`. `run` may be null.
json::Value recorded_case(const Case& request, const Result& result, const RunReport* run,
                          std::span<const std::string> pinned);

}  // namespace tilecalc
