#pragma once

#include <optional>

namespace tilecalc {

/// What a reference says of one output element, before it is rounded to the output's type.
struct Expected {
  double value = 0;

  /// How far float32 arithmetic can take a correct kernel from `value`.
  double error = 0;

  /// A second right answer: the other neighbour of what float32 makes a tie, or the operator's own convention where
  /// the definition leaves the value open.
  std::optional<double> alternative{};
};

}  // namespace tilecalc
