#pragma once

#include <algorithm>
#include <span>

#include "lib/model/operator.h"

namespace tilecalc::elementwise {

/// The reference of an operator whose y is `expected_of(x)`.
template <class Function>
Reference reference_from(const Tensor& x, Function expected_of) {
  return [&x, expected_of](size_t /*output*/, int64_t first, std::span<Expected> expected) {
    std::ranges::transform(x.read(first, std::ssize(expected)), expected.begin(), expected_of);
  };
}

}  // namespace tilecalc::elementwise
