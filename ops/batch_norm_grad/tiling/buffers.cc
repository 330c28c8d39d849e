#include "ops/batch_norm_grad/tiling/buffers.h"

#include <algorithm>
#include <limits>

#include "lib/base/numbers.h"
#include "lib/base/range.h"

namespace tilecalc::batch_norm_grad {

Buffers& Buffers::add(NameList names, Factors bytes, int64_t copies) {
  const int64_t size =
      align_up(std::min(saturating_product(bytes), std::numeric_limits<int64_t>::max() - block_), block_);
  for (const std::string_view name : names) stage_.buffers.push_back({.name = name, .bytes = size, .copies = copies});
  return *this;
}

}  // namespace tilecalc::batch_norm_grad
