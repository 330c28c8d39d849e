#pragma once

#include <cstdint>

namespace tilecalc::cube {

/// The largest divisor of `number` that is at most `most`; 1 if `most` is below 1.
int64_t largest_divisor(int64_t number, int64_t most);

/// A nearby extent, in fractals, that has useful divisors. A long extent can shrink, so this only guides the search.
int64_t smoothed(int64_t extent);

}  // namespace tilecalc::cube
