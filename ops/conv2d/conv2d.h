#pragma once

#include "lib/model/operator.h"

namespace tilecalc::conv2d {

const Operator& definition();

}  // namespace tilecalc::conv2d
