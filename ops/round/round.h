#pragma once

#include "lib/model/operator.h"

namespace tilecalc::round_op {

const Operator& definition();

}  // namespace tilecalc::round_op
