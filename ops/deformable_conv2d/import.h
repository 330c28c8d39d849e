#pragma once

#include "lib/model/operator.h"

namespace tilecalc::deformable_conv2d {

void translate_call(RecordedCall& call);

}  // namespace tilecalc::deformable_conv2d
