#pragma once

#include "lib/model/operator.h"

namespace tilecalc::matmul {

Reference reference(const Case& request, std::span<const Tensor> inputs, Threads& threads);

}  // namespace tilecalc::matmul
