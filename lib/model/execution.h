#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "lib/base/range.h"
#include "lib/model/tensor.h"
#include "lib/model/warning.h"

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

/// The device's global memory. The lists follow the operator's signature.
struct GlobalMemory {
  std::vector<Tensor> inputs;
  std::vector<Tensor> outputs;
  Tensor workspace;  // the kernel's own section of it, as bytes
};

/// Whether an execution keeps the tiles of its first output, from which a sample can be drawn.
enum class ListTiles : uint8_t { kNo, kYes };

/// What happened while a kernel ran. It says nothing of whether the values are right.
struct Execution {
  Warnings problems;
  bool stopped = false;  // the kernel did not reach its end
  int64_t cores = 0;
  std::vector<Region> tiles{};  // filled only under `ListTiles::kYes`
};

/// A right value of one output element, before it is rounded to the output's type.
struct Answer {
  double value = 0;
  /// How far float32 arithmetic can take a correct kernel from `value`.
  double error = 0;
};

/// What a reference says of one output element.
struct Expected {
  double value = 0;
  double error = 0;
  /// How far golden values may be from `value`, if that is less than `error`, which is the kernel's worst case.
  double golden_error = std::numeric_limits<double>::infinity();
  /// Other right answers: the other neighbour where float32 makes a tie, what an overflow or a pole leaves, or the
  /// operator's own convention. Each stands alone, since the values between two of them are wrong.
  std::vector<Answer> alternatives{};

  void allow_further(double further_error) {
    error += further_error;
    golden_error += further_error;
  }
};

/// Fills in what one output should hold, from element `first` on. Several threads call it at once, for different
/// ranges.
using Reference = std::function<void(size_t output, int64_t first, std::span<Expected> expected)>;

}  // namespace tilecalc
