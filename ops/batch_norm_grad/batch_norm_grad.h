#pragma once

#include "lib/model/operator.h"

namespace tilecalc::batch_norm_grad {

const Operator& definition();

}  // namespace tilecalc::batch_norm_grad
