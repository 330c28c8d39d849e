#pragma once

#include "lib/base/simd/streaming.h"
#include "ops/elementwise/kernel.h"

namespace tilecalc::elementwise {

/// Sets y to `function` of x, a vector at a time. Floats of 16 bits are widened before it, and narrowed after it.
template <class Function>
TileFunction mapping(Function function) {
  return [=](ReadView x, WriteView y, int64_t count, Stores stores) {
    x.visit_floats([&]<class T>(const T* source) {
      simd::generate(y.as<T>(), count, stores, [=](int64_t i) {
        if (stores == Stores::kStreamed) simd::prefetch(source, i + (simd::kPrefetchedBytes / sizeof(T)));
        return function(simd::load(source + i));
      });
    });
    simd::finish(stores);
  };
}

}  // namespace tilecalc::elementwise
