#pragma once

#include "lib/model/operator.h"

namespace tilecalc::matmul {

void translate_call(RecordedCall& call);

}  // namespace tilecalc::matmul
