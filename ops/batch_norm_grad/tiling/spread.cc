#include "ops/batch_norm_grad/tiling/spread.h"

#include <algorithm>

#include "lib/base/numbers.h"

namespace tilecalc::batch_norm_grad {
namespace {

// Blocks set aside for the small buffers.
constexpr int64_t kSumBlocks = 71;
constexpr int64_t kDxBlocks = 10;

constexpr int64_t kColumnUnitBytes = 512;

int64_t tile_bytes(const SpreadCuts& cuts, int64_t bytes_of_element, int64_t small_buffers) {
  const int64_t elements = saturating_multiply(cuts.rows.inner, cuts.columns.inner);
  return saturating_add(saturating_multiply(elements, bytes_of_element), kFloatBytes * small_buffers);
}

ChannelPieces channel_pieces(int64_t channels, int64_t budget, const Units& units) {
  const Split pieces = cut(channels, std::min(channels, budget));
  return {.aInner = pieces.inner,
          .aInnerAligned = align_up(pieces.inner, units.floats_per_block),
          .aOuter = pieces.outer,
          .aTail = pieces.tail};
}

SpreadFolds folds_of(SpreadAxis axis, const SpreadCuts& tiles) {
  const Fold full = fold_blocks(tiles.rows.outer * tiles.columns.outer);
  const Fold last = fold_blocks(tiles.last.outer * (axis == SpreadAxis::kRows ? tiles.columns : tiles.rows).outer);
  return {.binAddBasicBlockLoop = full.basic,
          .binAddMainFoldCount = full.partners,
          .binAddCacheBufferCount = full.caches,
          .binAddResultCacheID = full.result,
          .lastCoreBinAddBasicBlockLoop = last.basic,
          .lastCoreBinAddMainFoldCount = last.partners,
          .lastCoreBinAddResultCacheID = last.result};
}

}  // namespace

Fold SpreadFolds::of_core(bool is_last) const {
  return {.basic = is_last ? lastCoreBinAddBasicBlockLoop : binAddBasicBlockLoop,
          .partners = is_last ? lastCoreBinAddMainFoldCount : binAddMainFoldCount,
          .caches = binAddCacheBufferCount,
          .result = is_last ? lastCoreBinAddResultCacheID : binAddResultCacheID};
}

std::variant<Spread, Refusal> spread_over_cores(SpreadAxis axis, const Problem& problem, const Platform& platform) {
  const View& view = problem.view;
  const Units units(problem.dtype, platform.block_size);
  const int64_t ub = platform.ub_offered();
  const bool by_rows = axis == SpreadAxis::kRows;
  const int64_t unit = by_rows ? units.per_block : kColumnUnitBytes / units.element;
  const Split cores =
      by_rows ? Split::among(view.rows, platform.vector_cores)
              : Split::by_size(view.columns, unit * ceil_div(ceil_div(view.columns, unit), platform.vector_cores));

  const int64_t sum_bytes_of_element = units.widens() ? 16 : 20;
  const int64_t sum_units = wrapping_budget(ub, kSumBlocks * units.block, unit * sum_bytes_of_element);
  const int64_t merge_blocks = ub / (4 * units.block * (cores.outer + 2));
  const int64_t dx_units = wrapping_budget(ub, kDxBlocks * units.block, unit * 6 * kFloatBytes);
  if (sum_units == 0 || merge_blocks == 0 || dx_units == 0) {
    return decline("a UB of {} bytes gives the three stages budgets of {}, {} and {} units, and none may be 0", ub,
                   sum_units, merge_blocks, dx_units);
  }

  const auto cuts_within = [&](int64_t budget) -> SpreadCuts {
    const int64_t rows = by_rows ? cores.inner : view.rows;
    const int64_t columns = by_rows ? view.columns : cores.inner;
    const TileShape tile = fit_tile(budget, unit, rows, columns);
    return {.rows = cut(rows, tile.rows),
            .columns = cut(columns, tile.columns),
            .last = cut(cores.tail, by_rows ? tile.rows : tile.columns)};
  };
  const SpreadCuts sum_tiles = cuts_within(sum_units);
  const SpreadCuts dx_tiles = cuts_within(dx_units);
  const SpreadFolds folds = folds_of(axis, sum_tiles);

  // Channels take what the tile leaves. Rounding a small buffer up to a block can cost all but one float of it.
  const int64_t padding = units.block - kFloatBytes;
  const int64_t caches = folds.binAddCacheBufferCount;
  const int64_t sum_channels =
      wrapping_budget(ub, padding * (8 + caches), tile_bytes(sum_tiles, sum_bytes_of_element, 10 + caches));
  const int64_t dx_channels = wrapping_budget(ub, padding * 10, tile_bytes(dx_tiles, 6 * units.element, 10));
  const Split merge = cut(
      view.channels, std::min(units.floats_per_block * merge_blocks, align_up(view.channels, units.floats_per_block)));
  return Spread{.cores = cores,
                .sum_tiles = sum_tiles,
                .dx_tiles = dx_tiles,
                .sum_channels = channel_pieces(view.channels, sum_channels, units),
                .merge_channels = {.aInner = merge.inner, .aOuter = merge.outer, .aTail = merge.tail},
                .dx_channels = channel_pieces(view.channels, dx_channels, units),
                .folds = folds};
}

void audit_spread(const ChannelPieces& sum_channels, const ChannelPieces& dx_channels, const Platform& platform,
                  Warnings& warnings) {
  if (const int64_t set_aside = kSumBlocks * platform.block_size; platform.ub_offered() < set_aside) {
    warn(warnings, Hazard::kIntegerWrap, "{} bytes are set aside from a UB of {}, so the budget of a tile wraps",
         set_aside, platform.ub_offered());
  }
  if (sum_channels.aInner == 0 || dx_channels.aInner == 0) {
    warn(warnings, Hazard::kUnwrittenOutput,
         "aInnerStg0 is {} and aInnerStg2 is {}: a stage whose tile holds no channel computes nothing",
         sum_channels.aInner, dx_channels.aInner);
  }
}

}  // namespace tilecalc::batch_norm_grad
