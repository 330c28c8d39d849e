#pragma once

#include <cstdint>

#include "lib/base/system/threads.h"
#include "lib/model/case.h"
#include "lib/model/tensor.h"

namespace tilecalc {

/// Returns the `index`-th number of SplitMix64. The standard library's distributions differ between vendors.
constexpr uint64_t split_mix(uint64_t seed, uint64_t index) {
  uint64_t bits = seed + ((index + 1) * 0x9E3779B97F4A7C15);
  bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EB;
  return bits ^ (bits >> 31U);
}

/// Fills a tensor uniformly from `range`. Each value depends on the seed, the stream and its own index alone, so it is
/// the same on every machine and with any number of threads.
void generate(Tensor& tensor, ValueRange range, uint64_t seed, uint64_t stream, Threads& threads);

}  // namespace tilecalc
