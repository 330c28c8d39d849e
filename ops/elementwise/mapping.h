#pragma once

#include "lib/base/simd/lanes.h"
#include "ops/elementwise/kernel.h"

namespace tilecalc::elementwise {

/// Sets y to `function` of x, a vector at a time. Floats of 16 bits are widened before it, and narrowed after it.
template <class Function>
TileFunction mapping(Function function) {
  return [=](ReadView x, WriteView y, int64_t count) {
    x.visit_floats([&]<class T>(const T* source) {
      simd::generate(y.as<T>(), count, [=](int64_t i) { return function(simd::load(source + i)); });
    });
  };
}

}  // namespace tilecalc::elementwise
