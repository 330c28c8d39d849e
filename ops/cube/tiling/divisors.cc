#include "ops/cube/tiling/search.h"

#include <algorithm>
#include <array>

namespace tilecalc::cube {
namespace {

constexpr int64_t kLargestFactor = 64;

constexpr auto kDivisorCounts = [] {
  std::array<int, kLargestFactor + 1> counts{};
  for (int64_t divisor = 1; divisor <= kLargestFactor; ++divisor) {
    for (int64_t multiple = divisor; multiple <= kLargestFactor; multiple += divisor) ++counts[multiple];
  }
  return counts;
}();

bool is_smooth(int64_t extent) {
  int most_divisors = 0;
  for (int64_t factor = 1; factor <= kLargestFactor; ++factor) {
    if (kDivisorCounts[factor] > most_divisors && extent % factor == 0) most_divisors = kDivisorCounts[factor];
    if (most_divisors >= 5) return true;
  }
  return most_divisors >= 3 &&
         (extent <= 2 * kLargestFactor || largest_divisor(extent, 2 * kLargestFactor) > kLargestFactor);
}

}  // namespace

int64_t largest_divisor(int64_t number, int64_t most) {
  if (most < 1) return 1;
  // Divisors pair up around the square root, so neither loop goes beyond it.
  int64_t cofactor = ceil_div(number, most);
  for (; cofactor * cofactor <= number; ++cofactor) {
    if (number % cofactor == 0) return number / cofactor;
  }
  int64_t divisor = std::min(most, cofactor - 1);
  while (number % divisor != 0) --divisor;
  return divisor;
}

int64_t smoothed(int64_t extent) {
  if (extent <= 16) return extent;
  const int64_t step = extent <= 2048 ? 1 : -1;
  while (!is_smooth(extent)) extent += step;
  return extent;
}

}  // namespace tilecalc::cube
