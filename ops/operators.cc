#include "ops/operators.h"

#include <array>

#include "ops/batch_norm_grad/batch_norm_grad.h"
#include "ops/conv2d/conv2d.h"
#include "ops/deformable_conv2d/deformable_conv2d.h"
#include "ops/matmul/matmul.h"
#include "ops/power/power.h"
#include "ops/round/round.h"

namespace tilecalc {

Operators built_in_operators() {
  static const std::array operators = {
      &round_op::definition(), &power_op::definition(),          &batch_norm_grad::definition(),
      &matmul::definition(),   &deformable_conv2d::definition(), &conv2d::definition(),
  };
  return operators;
}

}  // namespace tilecalc
