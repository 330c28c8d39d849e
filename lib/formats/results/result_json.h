#pragma once

#include <cstdint>
#include <string_view>

#include "lib/model/explanation.h"
#include "lib/model/operator.h"
#include "lib/model/run_report.h"

namespace tilecalc {

/// The result as `--json` prints it, and as `--get` and `expect` see it. `run` and the case's `profile` may be null.
json::Value result_json(const Case& request, const Result& result, const RunReport* run = nullptr,
                        const json::Value* profile = nullptr);

/// The row that keeps the place of a case that could not be read.
json::Value error_json(int64_t line, std::string_view reason);

/// An element of a tensor: an integer, or a float with the digits of a float32.
json::Value element_json(Dtype dtype, double value);

/// The `explain` object of a result.
json::Value explanation_json(const Result& result, const Explanation& explanation);

}  // namespace tilecalc
