#include "ops/batch_norm_grad/kernel/cache_tree.h"
#include "ops/batch_norm_grad/strategies/strategies.h"
#include "ops/batch_norm_grad/tiling/buffers.h"
#include "ops/batch_norm_grad/tiling/channel_blocks.h"

namespace tilecalc::batch_norm_grad {
namespace {

constexpr uint64_t kKey = 40000000;

constexpr int64_t kTileSide = 64;  // rows and channels, whatever the type and the UB

/// A tail of 0 means that the last block is full.
struct RecomputeTiling {
  BaseTiling baseTilingData;
  RowSum binaryAddTilingData{};
  ChannelBlocks blocks;
  int64_t aLoopFactor, aLoopFactorAligned, rLoopFactor, rLoopTimes, rLoopTail, binaryFoldPoint, binaryBlockCount,
      binaryTailBlock, cacheBufferCount;
  float reciprocal;
  TILECALC_FIELDS(baseTilingData, binaryAddTilingData, blocks, aLoopFactor, aLoopFactorAligned, rLoopFactor, rLoopTimes,
                  rLoopTail, binaryFoldPoint, binaryBlockCount, binaryTailBlock, cacheBufferCount, reciprocal)

  Grid sum_tiles() const {
    return {.rows = {.inner = rLoopFactor,
                     .outer = binaryBlockCount,
                     .tail = binaryTailBlock > 0 ? binaryTailBlock : rLoopFactor}};
  }

  Fold fold() const {
    return {.basic = binaryFoldPoint,
            .partners = binaryBlockCount - binaryFoldPoint,
            .caches = cacheBufferCount,
            .result = cacheBufferCount - 1};
  }
};

Attempt attempt(const Problem& problem, const Platform& platform) {
  if (const auto refusal = unless_problem_is(Mode::kTraining, Axes::kRa, problem)) return *refusal;
  const View& view = problem.view;
  const Units units(problem.dtype, platform.block_size);
  const ChannelBlocks blocks = ChannelBlocks::among(view.channels, platform.vector_cores, units);
  const int64_t row_blocks = ceil_div(view.rows, kTileSide);
  const Fold fold = fold_blocks(row_blocks);
  return Plan{
      .key = kKey,
      .block_dim = blocks.numBlocks,
      .workspace_size = platform.system_workspace(),
      .data = RecomputeTiling{.baseTilingData = base_tiling(view, share_channels(view.channels, platform.vector_cores)),
                              .blocks = blocks,
                              .aLoopFactor = kTileSide,
                              .aLoopFactorAligned = kTileSide,
                              .rLoopFactor = kTileSide,
                              .rLoopTimes = view.rows / kTileSide,
                              .rLoopTail = view.rows % kTileSide,
                              .binaryFoldPoint = fold.basic,
                              .binaryBlockCount = row_blocks,
                              .binaryTailBlock = view.rows % kTileSide,
                              .cacheBufferCount = fold.caches,
                              .reciprocal = static_cast<float>(1 / static_cast<double>(view.rows))}};
}

Stages stages(const Plan& plan) {
  const auto tiling = plan.data.as<RecomputeTiling>();
  const int64_t row_bytes = kFloatBytes * tiling.aLoopFactorAligned;
  return {Buffers("main", plan.block_size)
              .doubled({"dy", "x", "dx"}, {row_bytes, tiling.rLoopFactor})
              .doubled({"mean", "rstd", "scale"}, {row_bytes})
              .doubled({"dbeta cache", "dgamma cache"}, {align_up(row_bytes, plan.block_size), tiling.cacheBufferCount})
              .take()};
}

void kernel(Launch& launch, const Plan& plan) {
  const auto tiling = plan.data.as<RecomputeTiling>();
  const Recipe recipe{.dtype = plan.dtype, .view = tiling.baseTilingData.view(), .reciprocal = tiling.reciprocal};
  const Grid sum_tiles = tiling.sum_tiles();
  const Fold fold = tiling.fold();
  const int64_t dx_rows = (tiling.rLoopTimes * tiling.rLoopFactor) + tiling.rLoopTail;
  const auto pieces_of_core = [&](Core& core) {
    core.positive(tiling.rLoopFactor, "rLoopFactor");
    return pieces_of(tiling.blocks.of_core(core.index()), core.positive(tiling.aLoopFactor, "aLoopFactor"));
  };
  Pass::run_on_pieces(launch, "main", recipe, pieces_of_core, [&](Pass& pass) {
    const Sums sums = sum_in_cache_tree(pass, sum_tiles, fold);
    pass.write_sums(sums);
    for (const Range rows : Split::by_size(dx_rows, tiling.rLoopFactor)) pass.write_training_dx(rows, kOneColumn, sums);
  });
}

Outline outline(const Plan& plan) {
  const auto tiling = plan.data.as<RecomputeTiling>();
  return outline_by_channels(
      plan, tiling.baseTilingData.view(), {tiling.rLoopFactor, tiling.aLoopFactor, 1},
      [=](int64_t core) { return tiling.blocks.of_core(core); }, /*reads=*/2);
}

void rules(FieldCheck& check) {
  const auto tiling = check.plan().data.as<RecomputeTiling>();
  const BaseTiling& base = tiling.baseTilingData;
  check.locate(&tiling);
  if (!check.counts({tiling.aLoopFactor, tiling.rLoopFactor})) return;
  const View view = check_view(check, base.r1Dim, base.aDim, base.r0Dim);
  check_blocks(check, tiling.blocks, view);
  check.unchanged(&tiling.reciprocal, &tiling.reciprocal);
  check.whole_blocks({tiling.aLoopFactorAligned}, element_size(check.plan().dtype));
  check_pitch(check, tiling.aLoopFactor, tiling.aLoopFactorAligned);
  check_sum_tiles(check, tiling.sum_tiles(), tiling.fold(), view.rows, 1);
  const bool has_tail = tiling.rLoopTail > 0;
  check.pieces(
      kRowAxis, "the rows of dx",
      {tiling.rLoopFactor, tiling.rLoopTimes + (has_tail ? 1 : 0), has_tail ? tiling.rLoopTail : tiling.rLoopFactor},
      view.rows);
}

}  // namespace

constinit const Row kRaRecompute{
    .strategy = strategy("ra_recompute", "channels last: tiles of 64 by 64, read again for dx"),
    .code = code<RecomputeTiling, kKey>(stages, kernel, outline, rules),
    .attempt = attempt};

}  // namespace tilecalc::batch_norm_grad
