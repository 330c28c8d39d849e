#include "ops/operators.h"

#include <array>

#include "ops/definitions.h"

namespace tilecalc {

Operators built_in_operators() {
#define TILECALC_ADDRESS(name) &name::definition(),
  static const std::array operators = {TILECALC_OPERATORS(TILECALC_ADDRESS)};
#undef TILECALC_ADDRESS
  return operators;
}

}  // namespace tilecalc
