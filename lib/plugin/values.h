#pragma once

#include <string>
#include <vector>

#include "lib/exec/tensor.h"
#include "lib/model/case.h"

namespace tilecalc::plugin {

/// The `data` or `file` of an input, in the input's own type. A guess that this takes is added to `assumed`.
Tensor values_of(const GivenTensor& given, const TensorType& type, std::vector<std::string>& assumed);

}  // namespace tilecalc::plugin
