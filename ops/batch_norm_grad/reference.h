#pragma once

#include "lib/model/operator.h"
#include "lib/model/tensor.h"

namespace tilecalc::batch_norm_grad {

ValueRange input_range(size_t input);

Reference reference(const Case& request, std::span<const Tensor> inputs, Threads& threads);

}  // namespace tilecalc::batch_norm_grad
