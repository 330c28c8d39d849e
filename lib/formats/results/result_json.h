#pragma once

#include <cstdint>
#include <string_view>

#include "lib/model/explanation.h"
#include "lib/model/operator.h"
#include "lib/model/run_report.h"

namespace tilecalc {

/// Builds the JSON that `--json` prints and that `--get` and `expect` read. `run` and `profile` may be null.
json::Value result_json(const Case& request, const Result& result, const RunReport* run = nullptr,
                        const json::Value* profile = nullptr);

json::Value problem_json(const RunProblem& problem);

/// Builds the row that is printed in place of a case that could not be read.
json::Value error_json(int64_t line, std::string_view reason);

/// Converts a tensor's element to an integer or a float, as its dtype asks. Device floats print as float32.
json::Value element_json(Dtype dtype, double value);

/// Builds the `explain` object of a result.
json::Value explanation_json(const Result& result, const Explanation& explanation);

/// An estimated time is rounded to nanoseconds.
json::Value time_json(double microseconds);
json::Value estimate_json(const Estimate& estimate);

}  // namespace tilecalc
