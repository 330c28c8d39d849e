#include "ops/batch_norm_grad/tiling/buffers.h"

#include <algorithm>
#include <limits>
#include <numeric>

#include "lib/base/numbers.h"
#include "lib/tiling/split.h"

namespace tilecalc::batch_norm_grad {

Buffers& Buffers::add(NameList names, Factors bytes, int64_t copies) {
  const int64_t product = std::accumulate(bytes.begin(), bytes.end(), int64_t{1}, saturating_multiply);
  const int64_t size = align_up(std::min(product, std::numeric_limits<int64_t>::max() - block_), block_);
  for (const std::string_view name : names) stage_.buffers.push_back({.name = name, .bytes = size, .copies = copies});
  return *this;
}

}  // namespace tilecalc::batch_norm_grad
