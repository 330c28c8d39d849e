#pragma once

#include "lib/model/catalogue.h"
#include "ops/built_in.h"

// The namespaces of the built-in operators, in the order of `tilecalc ops`.
// clang-format off
#define TILECALC_OPERATORS(EACH) \
  EACH(round_op) \
  EACH(power_op) \
  EACH(batch_norm_grad) \
  EACH(matmul) \
  EACH(deformable_conv2d) \
  EACH(conv2d)
// clang-format on

#define TILECALC_DECLARE(name)                  \
  namespace tilecalc::name {                    \
  std::shared_ptr<const Operator> definition(); \
  }
TILECALC_OPERATORS(TILECALC_DECLARE)
#undef TILECALC_DECLARE

namespace tilecalc {

/// A command starts from a copy of this.
const Catalogue& built_in_operators();

}  // namespace tilecalc
