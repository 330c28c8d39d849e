#pragma once

#include "lib/model/explanation.h"
#include "lib/model/operator.h"

namespace tilecalc {

/// Works out the cores' shares, the memories and the traffic, as far as the operator can tell them. The cost grows with
/// the number of cores, and not with the tensors.
Explanation explain(const Case& request, const Result& result);

/// Adds the `explain` key to the JSON of a result.
void add_explanation(json::Value& row, const Case& request, const Result& result);

}  // namespace tilecalc
