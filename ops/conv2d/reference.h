#pragma once

#include "lib/model/operator.h"

namespace tilecalc::conv2d {

Reference reference(const Case& request, std::span<const Tensor> inputs, Threads& threads);

}  // namespace tilecalc::conv2d
