#pragma once

#include "lib/model/operator.h"

namespace tilecalc::deformable_conv2d {

const Operator& definition();

}  // namespace tilecalc::deformable_conv2d
