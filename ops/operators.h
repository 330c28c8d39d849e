#pragma once

#include "lib/model/operator.h"

namespace tilecalc {

Operators built_in_operators();

}  // namespace tilecalc
