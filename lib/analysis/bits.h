#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

namespace tilecalc {

/// Calls `visit(position)` for each bit that is set, from the lowest.
template <class Visit>
void for_each_bit(uint64_t bits, Visit visit) {
  for (; bits != 0; bits &= bits - 1) visit(static_cast<size_t>(std::countr_zero(bits)));
}

}  // namespace tilecalc
