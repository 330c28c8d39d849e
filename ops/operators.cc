#include "ops/operators.h"

#include <array>

#include "ops/power/power.h"
#include "ops/round/round.h"

namespace tilecalc {

Operators built_in_operators() {
  static const std::array operators = {
      &round_op::definition(),
      &power_op::definition(),
  };
  return operators;
}

}  // namespace tilecalc
