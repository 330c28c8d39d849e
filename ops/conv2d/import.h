#pragma once

#include "lib/model/operator.h"

namespace tilecalc::conv2d {

void translate_call(RecordedCall& call);

}  // namespace tilecalc::conv2d
