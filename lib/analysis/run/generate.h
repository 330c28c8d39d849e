#pragma once

#include <cstdint>

#include "lib/base/system/threads.h"
#include "lib/model/case.h"
#include "lib/model/tensor.h"

namespace tilecalc {

/// Fills a tensor uniformly from `range`. Each value depends on the seed, the stream and its own index alone, so it is
/// the same on every machine and with any number of threads.
void generate(Tensor& tensor, ValueRange range, uint64_t seed, uint64_t stream, Threads& threads);

}  // namespace tilecalc
