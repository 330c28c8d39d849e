#pragma once

#include "lib/explain/explanation.h"
#include "lib/json/value.h"

namespace tilecalc {

/// The `explain` object of a result.
json::Value explanation_json(const Result& result, const Explanation& explanation);

}  // namespace tilecalc
