#pragma once

#include "lib/model/operator.h"

namespace tilecalc::power_op {

const Operator& definition();

}  // namespace tilecalc::power_op
