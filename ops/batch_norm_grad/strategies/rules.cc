#include "ops/batch_norm_grad/strategies/rules.h"

#include <algorithm>

#include "lib/base/numbers.h"
#include "ops/batch_norm_grad/tiling/outlines.h"

namespace tilecalc::batch_norm_grad {
namespace {

void reach_view(FieldCheck& check, const View& view) {
  check.reach(kRowAxis, view.rows);
  check.reach(kChannelAxis, view.channels);
  check.reach(kColumnAxis, view.columns);
}

/// Returns the number of tiles.
int64_t check_grid(FieldCheck& check, std::string_view stage, const Grid& tiles, int64_t rows, int64_t columns) {
  check.pieces(kRowAxis, fmt::format("the rows of {}", stage), tiles.rows, rows);
  check.pieces(kColumnAxis, fmt::format("the columns of {}", stage), tiles.columns, columns);
  return saturating_multiply(tiles.rows.outer, tiles.columns.outer);
}

void check_channels(FieldCheck& check, int64_t shared, const View& view) {
  if (shared == view.channels) return;
  check.warn(shared < view.channels ? Hazard::kUnwrittenOutput : Hazard::kOutOfBounds,
             "the cores' shares hold {} channels, and the case has {}", shared, view.channels);
}

}  // namespace

View check_view(FieldCheck& check, FieldCheck::Number rows, FieldCheck::Number channels, FieldCheck::Number columns) {
  const View view = problem_of(check.request()).view;
  check.positive({rows, channels, columns});
  check.equals(rows, view.rows);
  check.equals(channels, view.channels);
  check.equals(columns, view.columns);
  reach_view(check, {rows.value, channels.value, columns.value});
  return view;
}

void check_pitch(FieldCheck& check, int64_t values, int64_t pitch) {
  if (values > pitch) {
    check.warn(Hazard::kUbOverflow, "a buffer is laid out for {} values, and takes {}", pitch, values);
  }
}

void check_shares(FieldCheck& check, const ChannelShares& shares, const View& view) {
  check.positive({shares.blockNum, shares.formerBlockDim, shares.tailBlockDim});
  check.cores({shares.blockNum});
  check.reach(kChannelAxis, shares.blockNum, std::max(shares.formerBlockDim, shares.tailBlockDim));
  check.fits({shares.blockNum, std::max(shares.formerBlockDim, shares.tailBlockDim)});
  if (!check.is_valid()) return;
  check_channels(check, shares.of_core(std::min(shares.blockNum, check.plan().block_dim) - 1).end(), view);
}

void check_blocks(FieldCheck& check, const ChannelBlocks& blocks, const View& view) {
  check.positive({blocks.numBlocks, blocks.mainBlockFactor});
  check.cores({blocks.numBlocks});
  check.reach(kChannelAxis, blocks.numBlocks, std::max(blocks.mainBlockFactor, blocks.tailBlockFactor));
  check.fits({blocks.numBlocks, blocks.mainBlockFactor});
  if (!check.is_valid()) return;
  check_channels(check, blocks.of_core(std::min(blocks.numBlocks, check.plan().block_dim) - 1).end(), view);
}

void check_chunks(FieldCheck& check, const ChunkSizes& sizes, ChunkMode mode, const View& view) {
  check.positive({sizes.ubRDimFactor, sizes.ubRDimLoopNum});
  if (sizes.ubRDimTail > 0) check.positive({sizes.ubRDimTailFactor});
  check.whole_blocks({sizes.ubRDimFactorAlign, sizes.ubRDimTailFactorAlign}, kFloatBytes);
  const bool is_by_rows = mode == ChunkMode::kByRows;
  const int64_t run = is_by_rows ? view.values_of_channel() : view.columns;
  const int64_t covered =
      saturating_add(saturating_multiply(sizes.ubRDimFactor, sizes.ubRDimLoopNum), sizes.ubRDimTail);
  if (covered != run) {
    check.warn(Hazard::kWrongResult, "{} of {} and a tail of {} make {} values, and not {}",
               count_of(sizes.ubRDimLoopNum, "chunk"), sizes.ubRDimFactor, sizes.ubRDimTail, covered, run);
  }
  const int64_t farthest = saturating_add(covered, sizes.ubRDimTailFactor);
  check.fits({farthest, view.channels});
  check.reach(is_by_rows ? kRowAxis : kColumnAxis, is_by_rows ? farthest / view.columns : farthest);
}

void check_sum_tiles(FieldCheck& check, const Grid& tiles, const Fold& fold, int64_t rows, int64_t columns) {
  const int64_t count = check_grid(check, "the sums", tiles, rows, columns);
  check.require(fold.basic <= count, "the sums fold {} tiles, and there are {}", fold.basic, count);
  const int64_t summed = fold.basic == 0 ? 1 : fold.basic + std::clamp<int64_t>(fold.partners, 0, fold.basic);
  if (summed != count) check.warn(Hazard::kWrongResult, "the sums take {} tiles, and there are {}", summed, count);
}

void check_inference(FieldCheck& check, const View& view, const TileShares& shares, const DxTiles& tiles,
                     const EnableFlags& flags) {
  const EnableFlags wanted = EnableFlags::of(problem_of(check.request()));
  check.equals(flags.enableDx, wanted.enableDx);
  check.equals(flags.enableDgamma, wanted.enableDgamma);
  check.equals(flags.enableDbeta, wanted.enableDbeta);
  check.positive({shares.totalTiles, shares.tilesPerCore, shares.usedCoreNums});
  check.cores({shares.usedCoreNums});
  check.fits({shares.usedCoreNums, shares.tilesPerCore});
  check.pieces(kChannelAxis, "the channels of dx", tiles.channels, view.channels);
  const int64_t count =
      saturating_multiply(check_grid(check, "dx", tiles.grid, view.rows, view.columns), tiles.channels.outer);
  check.require(shares.totalTiles <= count, "totalTiles is {}, and the pieces make {} tiles", shares.totalTiles, count);
}

void check_three_stages(FieldCheck& check, const ThreeStages& tiling) {
  const View view = problem_of(check.request()).view;
  const View& given = tiling.recipe.view;
  if (given.rows != view.rows || given.channels != view.channels || given.columns != view.columns) {
    check.warn(Hazard::kWrongResult, "the struct is for r1 {} x a {} x r0 {}, and the case is {} x {} x {}", given.rows,
               given.channels, given.columns, view.rows, view.channels, view.columns);
  }
  reach_view(check, given);
  const bool is_by_rows = tiling.row_step > 0;
  const int64_t step = std::max(tiling.row_step, tiling.column_step);
  check.require(step > 0, "the step from one core's share to the next is 0");
  check.reach(is_by_rows ? kRowAxis : kColumnAxis, std::max(tiling.cores, check.plan().block_dim), step);
  check.fits({tiling.cores, step});
  if (!check.is_valid()) return;
  const auto check_work = [&](const CoreWork& work, int64_t share) {
    const int64_t rows = is_by_rows ? share : view.rows;
    const int64_t columns = is_by_rows ? view.columns : share;
    check_sum_tiles(check, work.sum_tiles, work.fold, rows, columns);
    check_grid(check, "dx", work.dx_tiles, rows, columns);
  };
  check_work(tiling.full, step);
  check_work(tiling.last, (is_by_rows ? view.rows : view.columns) - ((tiling.cores - 1) * step));
  check.pieces(kChannelAxis, "the channels of the sums", tiling.sum_channels, view.channels);
  check.pieces(kChannelAxis, "the channels of the merge", tiling.merge_channels, view.channels);
  check.pieces(kChannelAxis, "the channels of dx", tiling.dx_channels, view.channels);
  check.workspace(2 * kFloatBytes * tiling.cores * tiling.pitch);
  if (const int64_t present = check.request().platform.vector_cores; check.plan().block_dim > present) {
    check.warn(Hazard::kMissingCores, "block_dim is {}, and vector_cores is {}; the cores meet at barriers",
               check.plan().block_dim, present);
  }
}

}  // namespace tilecalc::batch_norm_grad
