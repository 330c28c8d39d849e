#pragma once

#include <algorithm>
#include <cstdint>

#include "lib/base/range.h"

namespace tilecalc {

/// Gives the indices i below `count` for which first + i·step lies in [0, extent). `step` must be positive.
constexpr Range steps_inside(int64_t first, int64_t step, int64_t count, int64_t extent) {
  const int64_t begin = ceil_div(std::max<int64_t>(-first, 0), step);
  const int64_t end = ceil_div(std::max<int64_t>(extent - first, 0), step);
  return Range{.begin = begin, .size = end - begin}.within({.size = count});
}

/// The rows of a row-major matrix that a run of its elements reaches.
constexpr Range rows_of_run(Range run, int64_t row_length) {
  const int64_t first = run.begin / row_length;
  return {.begin = first, .size = ceil_div(run.end(), row_length) - first};
}

/// Calls `visit(row, columns)` for the stretch of each row that a run of a row-major matrix covers.
template <class Visit>
void for_each_row(Range run, int64_t row_length, Visit visit) {
  if (run.size <= 0) return;
  for (int64_t row = run.begin / row_length; row * row_length < run.end(); ++row) {
    visit(row, run.shifted(-row * row_length).within({.size = row_length}));
  }
}

/// An extent cut into `outer` pieces: the last holds `tail` elements and the others `inner`.
struct Split {
  int64_t inner = 0;
  int64_t outer = 0;
  int64_t tail = 0;

  static constexpr Split by_size(int64_t extent, int64_t size) {
    const int64_t count = ceil_div(extent, size);
    return {.inner = size, .outer = count, .tail = extent - ((count - 1) * size)};
  }

  /// Equal pieces for at most `cores` cores. Rounding up can leave some of them without one.
  static constexpr Split among(int64_t extent, int64_t cores) { return by_size(extent, ceil_div(extent, cores)); }

  constexpr int64_t extent() const { return ((outer - 1) * inner) + tail; }

  constexpr Range operator[](int64_t index) const {
    return {.begin = index * inner, .size = index + 1 == outer ? tail : inner};
  }

  struct Iterator;
  constexpr Iterator begin() const;
  constexpr int64_t end() const { return outer; }
};

/// Just enough for a range-based `for` over the pieces, from element `first` on.
struct Split::Iterator {
  Split split;
  int64_t first = 0;
  int64_t index = 0;

  constexpr Range operator*() const { return split[index].shifted(first); }
  constexpr void operator++() { ++index; }
  constexpr bool operator!=(int64_t count) const { return index < count; }
  constexpr Iterator begin() const { return *this; }
  constexpr int64_t end() const { return split.outer; }
};

constexpr Split::Iterator Split::begin() const { return {.split = *this}; }

/// A range in pieces of a positive `size`, the last of which may be short.
constexpr Split::Iterator pieces_of(Range range, int64_t size) {
  return {.split = Split::by_size(std::max<int64_t>(range.size, 0), size), .first = range.begin};
}

/// Consecutive shares in two sizes: the first `big_count` cores take `big` each, and the others `small`.
struct Shares {
  int64_t big_count = 0;
  int64_t big = 0;
  int64_t small = 0;

  constexpr bool is_big(int64_t core) const { return core < big_count; }
  constexpr Range operator[](int64_t core) const {
    const int64_t big_before = std::min(core, big_count);
    return {.begin = (big_before * big) + ((core - big_before) * small), .size = is_big(core) ? big : small};
  }
};

}  // namespace tilecalc
