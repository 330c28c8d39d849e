#pragma once

#include "lib/analysis/explain/explain.h"
#include "lib/base/json/value.h"

namespace tilecalc {

/// The `explain` object of a result.
json::Value explanation_json(const Result& result, const Explanation& explanation);

}  // namespace tilecalc
