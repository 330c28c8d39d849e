#ifndef TILECALC_KERNEL_INTERFACE_NUMBERS_H_
#define TILECALC_KERNEL_INTERFACE_NUMBERS_H_

// What the scalar unit of either kind of core does with the 950's number types.

#include "operands.h"

namespace tilecalc::sim {

/// Gives the bits of the nearest value of another float type.
struct NumberConversion {
  Type target;
  Type source;
  Scalar value;
};

using NumberKinds = KindList<NumberConversion>;

}  // namespace tilecalc::sim

#endif
