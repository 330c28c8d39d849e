#pragma once

#include <string>
#include <vector>

#include "lib/model/case.h"
#include "lib/model/tensor.h"

namespace tilecalc::plugin {

/// The `data` or `file` of an input, in the input's own type. A guess that this takes is added to `assumed`.
Tensor values_of(const GivenTensor& given, const TensorType& type, std::vector<std::string>& assumed);

}  // namespace tilecalc::plugin
