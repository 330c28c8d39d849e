#pragma once

#include <algorithm>
#include <cstdint>

namespace tilecalc {

/// The dividend must not be negative, and the divisor must be positive. This cannot overflow.
constexpr int64_t ceil_div(int64_t dividend, int64_t divisor) {
  return (dividend / divisor) + (dividend % divisor != 0 ? 1 : 0);
}
constexpr int64_t align_up(int64_t value, int64_t unit) { return ceil_div(value, unit) * unit; }
constexpr int64_t align_down(int64_t value, int64_t unit) { return value / unit * unit; }

struct Range {
  int64_t begin = 0;
  int64_t size = 0;

  constexpr int64_t end() const { return begin + size; }
  constexpr Range shifted(int64_t offset) const { return {.begin = begin + offset, .size = size}; }

  /// Returns the intersection of the two ranges, which may be empty.
  constexpr Range within(Range other) const {
    const int64_t first = std::max(begin, other.begin);
    return {.begin = first, .size = std::max<int64_t>(0, std::min(end(), other.end()) - first)};
  }
};

}  // namespace tilecalc
