#include "ops/operators.h"

#include <array>

#include "ops/batch_norm_grad/batch_norm_grad.h"
#include "ops/power/power.h"
#include "ops/round/round.h"

namespace tilecalc {

Operators built_in_operators() {
  static const std::array operators = {
      &round_op::definition(),
      &power_op::definition(),
      &batch_norm_grad::definition(),
  };
  return operators;
}

}  // namespace tilecalc
