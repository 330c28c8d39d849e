#include <algorithm>
#include <array>

#include "lib/tiling/cube/steps.h"

namespace tilecalc::cube::search {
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
  if (extent <= 8) return true;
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

int64_t round_extent(int64_t extent) {
  constexpr int64_t kLongest = 2048;
  if (extent < 16) return extent;
  if (extent == 16) return kLongest;  // it falls between CANN's ranges
  int64_t power = 32;
  while (power < std::min(extent, kLongest)) power *= 2;
  return power;
}

int64_t smoothed(int64_t extent, int64_t goal) {
  const int64_t step = extent < goal ? 1 : -1;
  while (extent != goal && !is_smooth(extent)) extent += step;
  return extent;
}

}  // namespace tilecalc::cube::search
