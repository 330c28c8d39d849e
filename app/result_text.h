#pragma once

#include <cstdint>
#include <string>

#include "app/console.h"
#include "lib/model/case.h"
#include "lib/model/result.h"
#include "lib/run/run.h"

namespace tilecalc::app {

/// A result for a person: the case, the plan, the warnings, then the numbers. `run` may be null.
std::string result_text(const Case& request, const Result& result, const RunReport* run, const Console& console);

/// "196608 (192 KiB)"
std::string bytes_text(int64_t bytes);

}  // namespace tilecalc::app
