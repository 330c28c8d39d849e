#pragma once

#include <string>
#include <vector>

#include "lib/base/json/node.h"
#include "lib/model/operator.h"

namespace tilecalc {

/// Adds the settings, tensors and attributes of a unit test's call to a case. `op` supplies their names, and is null if
/// they are not known. Throws `NoCase` if no case can say what the call does.
void add_test_call(const json::Node& call, const Operator* op, json::Value& object, std::vector<std::string>& notes);

}  // namespace tilecalc
