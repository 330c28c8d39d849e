#include "ops/operators.h"

namespace tilecalc {

const Catalogue& built_in_operators() {
  static const Catalogue operators = [] {
    Catalogue all;
#define TILECALC_ADD(name) all.add(name::definition());
    TILECALC_OPERATORS(TILECALC_ADD)
#undef TILECALC_ADD
    return all;
  }();
  return operators;
}

}  // namespace tilecalc
