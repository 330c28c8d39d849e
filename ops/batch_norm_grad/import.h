#pragma once

#include "lib/model/operator.h"

namespace tilecalc::batch_norm_grad {

void translate_call(RecordedCall& call);

}  // namespace tilecalc::batch_norm_grad
