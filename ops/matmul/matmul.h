#pragma once

#include "lib/model/operator.h"

namespace tilecalc::matmul {

const Operator& definition();

}  // namespace tilecalc::matmul
