#pragma once

#include <cstdint>
#include <vector>

#include "lib/model/outline.h"
#include "ops/batch_norm_grad/problem.h"

// What the strategies' outlines share.
namespace tilecalc::batch_norm_grad {

// Places in `dimensions_of`.
inline constexpr size_t kRowAxis = 0;
inline constexpr size_t kChannelAxis = 1;
inline constexpr size_t kColumnAxis = 2;

std::vector<Dimension> dimensions_of(const View& view, const View& tile);

/// Training where each core has whole channels, and reads dy and x `reads` times.
Outline outline_by_channels(const View& view, const View& tile, const Division::RangeOfCore& channels_of,
                            int64_t reads);

}  // namespace tilecalc::batch_norm_grad
