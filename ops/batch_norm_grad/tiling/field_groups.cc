#include "ops/batch_norm_grad/tiling/field_groups.h"

#include <algorithm>
#include <bit>

namespace tilecalc::batch_norm_grad {
namespace {

constexpr int64_t kDeviceLanes = 64;

}  // namespace

int64_t bit_count(int64_t value) { return std::bit_width(static_cast<uint64_t>(value)); }

int64_t power_of_two_up_to(int64_t value) { return static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(value))); }

int64_t power_of_two_below(int64_t value) { return power_of_two_up_to(value - 1); }

int64_t wrapping_budget(int64_t bytes, int64_t set_aside, int64_t cost) {
  return static_cast<int64_t>(static_cast<uint64_t>(bytes - set_aside) / static_cast<uint64_t>(cost));
}

Split cut(int64_t extent, int64_t size) {
  return size == 0 ? Split{.inner = 0, .outer = extent, .tail = extent} : Split::by_size(extent, size);
}

TileShape fit_tile(int64_t budget, int64_t unit, int64_t rows, int64_t columns) {
  const int64_t units_of_row = std::min(budget, ceil_div(columns, unit));
  const int64_t tile_rows = std::min(budget / units_of_row, rows);
  return {.rows = tile_rows, .columns = units_of_row * unit, .copies = budget / units_of_row / tile_rows};
}

Range ChannelShares::of_core(int64_t core) const {
  if (core >= blockNum) return {};
  return Shares{.big_count = tailBlockNum, .big = tailBlockDim, .small = formerBlockDim}[core];
}

ChannelShares share_channels(int64_t channels, int64_t cores, int64_t least) {
  const int64_t used = std::clamp<int64_t>(channels / least, 1, cores);
  return {.blockNum = used,
          .tailBlockNum = channels % used,
          .formerBlockDim = channels / used,
          .tailBlockDim = (channels / used) + 1};
}

BaseTiling base_tiling(const View& view, const ChannelShares& shares, int64_t row_pitch) {
  return {.r1Dim = view.rows, .aDim = view.channels, .r0Dim = view.columns, .rAlign = row_pitch, .shares = shares};
}

int64_t RowSum::longest_row() const { return std::max(kDeviceLanes, 2 * binaryAddQuotient); }

int64_t RowSum::scratch_bytes(int64_t block) const {
  return align_up(kFloatBytes * (binaryAddQuotient / kDeviceLanes), block);
}

RowSum row_sum_over(int64_t power_of_two) {
  const int64_t vectors = power_of_two / kDeviceLanes;
  return {.binaryAddQuotient = power_of_two,
          .binaryAddk = bit_count(std::max<int64_t>(1, vectors / kDeviceLanes)) - 1,
          .binaryAddLastNum = std::min(vectors, kDeviceLanes)};
}

Fold fold_blocks(int64_t blocks) {
  const int64_t basic = power_of_two_below(blocks);
  const int64_t caches = std::max<int64_t>(1, bit_count(basic));
  return {.basic = basic, .partners = blocks - basic, .caches = caches, .result = caches - 1};
}

}  // namespace tilecalc::batch_norm_grad
