#pragma once

#include <cstdint>

#include "lib/tiling/split.h"

namespace tilecalc {

struct Repeat {
  int64_t count = 1;
  int64_t stride = 0;

  bool operator==(const Repeat&) const = default;
};

/// The elements that one copy instruction moves: planes of rows of `length` adjacent elements.
struct Region {
  int64_t offset = 0;
  int64_t length = 0;
  Repeat rows{};
  Repeat planes{};

  static Region of(Range run) { return {.offset = run.begin, .length = run.size}; }

  int64_t elements() const { return length * rows.count * planes.count; }
  int64_t end() const {
    return offset + ((planes.count - 1) * planes.stride) + ((rows.count - 1) * rows.stride) + length;
  }

  template <class Function>
  void for_each_row(Function function) const {
    for (int64_t plane = 0; plane < planes.count; ++plane) {
      for (int64_t row = 0; row < rows.count; ++row) {
        function(Range{.begin = offset + (plane * planes.stride) + (row * rows.stride), .size = length});
      }
    }
  }
};

}  // namespace tilecalc
