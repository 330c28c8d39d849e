#pragma once

#include <span>
#include <string>

#include "lib/json/value.h"
#include "lib/run/run.h"

namespace tilecalc {

/// The case with its platform and a new `expect`, ready for `check`. `run` may be null.
json::Value recorded_case(const Case& request, const Result& result, const RunReport* run,
                          std::span<const std::string> pinned);

}  // namespace tilecalc
