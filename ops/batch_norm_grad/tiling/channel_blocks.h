#pragma once

#include <algorithm>
#include <cstdint>

#include "ops/batch_norm_grad/tiling/field_groups.h"

namespace tilecalc::batch_norm_grad {

/// How `ra_full_load` and `ra_recompute` give out the channels: equal shares, and a short one if any are left.
struct ChannelBlocks {
  static constexpr bool kInPlace = true;
  int64_t numBlocks, mainBlockFactor, tailBlockFactor, mainBlockCount, tailBlockCount;
  TILECALC_FIELDS(numBlocks, mainBlockFactor, tailBlockFactor, mainBlockCount, tailBlockCount)

  static ChannelBlocks among(int64_t channels, int64_t cores, const Units& units) {
    const int64_t used = ceil_div(channels, std::max(ceil_div(channels, cores), units.per_block));
    const int64_t share = ceil_div(channels, used);
    return {.numBlocks = used,
            .mainBlockFactor = share,
            .tailBlockFactor = channels % share,
            .mainBlockCount = channels / share,
            .tailBlockCount = channels % share > 0 ? 1 : 0};
  }

  bool is_tail(int64_t core) const { return core == mainBlockCount; }

  Range of_core(int64_t core) const {
    if (core >= numBlocks) return {};
    return {.begin = core * mainBlockFactor, .size = is_tail(core) ? tailBlockFactor : mainBlockFactor};
  }
};

}  // namespace tilecalc::batch_norm_grad
