#include <algorithm>

#include "ops/batch_norm_grad/kernel/three_stages.h"
#include "ops/batch_norm_grad/strategies/strategies.h"
#include "ops/batch_norm_grad/tiling/buffers.h"

namespace tilecalc::batch_norm_grad {
namespace {

constexpr uint64_t kKey = 50000000;

constexpr int64_t kBlockRows = 64;

struct SplitRowsTiling {
  int64_t rDim, aDim, usedCoreNum, rLoopFactor, blockFactor, tailBlockFactor, binaryBlockCnt, binaryFoldPoint,
      binaryBlockTail, lastCoreBlockCnt, lastCoreFoldPoint, lastCoreLoopTail, aFactor, aFactorAlign, aFactorTail,
      aLoopTimes, dxLoopFactor, dxLoopTail, dxLoopTimes, dxLastCoreFactor, dxLastCoreTail, dxLastCoreTimes,
      cacheBuffCnt;
  TILECALC_FIELDS(rDim, aDim, usedCoreNum, rLoopFactor, blockFactor, tailBlockFactor, binaryBlockCnt, binaryFoldPoint,
                  binaryBlockTail, lastCoreBlockCnt, lastCoreFoldPoint, lastCoreLoopTail, aFactor, aFactorAlign,
                  aFactorTail, aLoopTimes, dxLoopFactor, dxLoopTail, dxLoopTimes, dxLastCoreFactor, dxLastCoreTail,
                  dxLastCoreTimes, cacheBuffCnt)

  /// For a piece of up to 8 channels the kernel packs 64 / pitch rows into a vector. That may be none.
  int64_t stale_up_to() const { return aFactorAlign > 64 ? 8 : 0; }
};

int64_t fold_point(const Split& blocks) { return std::max<int64_t>(1, power_of_two_below(blocks.outer)); }

Attempt attempt(const Problem& problem, const Platform& platform) {
  constexpr int64_t kThreshold = 1024;
  if (const auto refusal = unless_problem_is(Mode::kTraining, Axes::kRa, problem)) return *refusal;
  const int64_t rows = problem.view.rows;
  const int64_t channels = problem.view.channels;
  if (rows <= kThreshold) return decline("r1 is {}, which is not above {}", rows, kThreshold);
  if (channels >= kThreshold) return decline("{} channels are not fewer than {}", channels, kThreshold);
  if (rows <= 4 * channels) return decline("r1 is {}, which is not above four times {} channels", rows, channels);

  const Units units(problem.dtype, platform.block_size);
  const int64_t ub = platform.ub_offered();
  const Split cores = cut(rows, std::max(kBlockRows, ceil_div(rows, platform.vector_cores)));
  const int64_t piece = std::min(units.per_vector, channels);
  const int64_t pitch = align_up(piece, units.per_block);
  const Split pieces = cut(channels, pitch);
  const Split blocks = cut(cores.inner, kBlockRows);
  const Split last_blocks = cut(cores.tail, kBlockRows);
  const int64_t caches = bit_count(blocks.outer);
  if (const int64_t needed = pitch * ((8 * kBlockRows * units.element) + (kFloatBytes * (caches + 8))); ub < needed) {
    return reject("ra_split_r needs {} bytes for {} rows of {} channels, and UB has {}", needed, kBlockRows, pitch, ub);
  }
  const int64_t rows_in_ub = (ub - (10 * kFloatBytes * pitch)) / (6 * units.element * pitch);
  const Split dx = cut(cores.inner, std::min(cores.inner, rows_in_ub));
  const Split last_dx = cut(cores.tail, std::min(cores.tail, rows_in_ub));
  const SplitRowsTiling tiling{.rDim = rows,
                               .aDim = channels,
                               .usedCoreNum = cores.outer,
                               .rLoopFactor = kBlockRows,
                               .blockFactor = cores.inner,
                               .tailBlockFactor = cores.tail,
                               .binaryBlockCnt = blocks.outer,
                               .binaryFoldPoint = fold_point(blocks),
                               .binaryBlockTail = blocks.tail,
                               .lastCoreBlockCnt = last_blocks.outer,
                               .lastCoreFoldPoint = fold_point(last_blocks),
                               .lastCoreLoopTail = last_blocks.tail,
                               .aFactor = piece,
                               .aFactorAlign = pitch,
                               .aFactorTail = pieces.tail,
                               .aLoopTimes = pieces.outer,
                               .dxLoopFactor = dx.inner,
                               .dxLoopTail = dx.tail,
                               .dxLoopTimes = dx.outer,
                               .dxLastCoreFactor = last_dx.inner,
                               .dxLastCoreTail = last_dx.tail,
                               .dxLastCoreTimes = last_dx.outer,
                               .cacheBuffCnt = caches};
  return three_stage_plan(kKey, tiling, cores.outer, channels, platform);
}

void audit(const Case& /*request*/, const Plan& plan, Warnings& warnings) {
  const auto tiling = plan.data.as<SplitRowsTiling>();
  if (tiling.aFactorTail <= tiling.stale_up_to()) {
    warn(warnings, Hazard::kUnwrittenOutput,
         "aFactorTail is {} at a pitch of {}, so the kernel packs no rows, and dx is stale from channel {} on",
         tiling.aFactorTail, tiling.aFactorAlign, tiling.aDim - tiling.aFactorTail);
  }
}

Stages stages(const Plan& plan) {
  const auto tiling = plan.data.as<SplitRowsTiling>();
  const Units units(plan.dtype, plan.block_size);
  const int64_t pitch = tiling.aFactorAlign;
  const int64_t rows = std::min(tiling.rLoopFactor, tiling.blockFactor);
  return {Buffers("sums", units.block)
              .doubled({"dy", "x"}, {units.element, rows, pitch})
              .single({"dbeta terms", "dgamma terms"}, {kFloatBytes, rows, pitch})
              .doubled({"mean", "rstd", "dbeta", "dgamma"}, {kFloatBytes, pitch})
              .single({"dbeta cache", "dgamma cache"}, {kFloatBytes, pitch, tiling.cacheBuffCnt})
              .take(),
          merge_stage(units, pitch, tiling.usedCoreNum), dx_stage(units, pitch, pitch * tiling.dxLoopFactor)};
}

ThreeStages three_stages_in(const Plan& plan) {
  const auto tiling = plan.data.as<SplitRowsTiling>();
  const auto work = [&](int64_t blocks, int64_t block_tail, int64_t basic, const Split& dx_rows) -> CoreWork {
    return {.sum_tiles = {.rows = {.inner = tiling.rLoopFactor, .outer = blocks, .tail = block_tail}},
            .fold = {.basic = basic,
                     .partners = blocks - basic,
                     .caches = tiling.cacheBuffCnt,
                     .result = bit_count(basic) - 1},
            .dx_tiles = {.rows = dx_rows}};
  };
  // CANN steps by aFactor, which is the same but for 512-byte blocks, where it would skip channels.
  const Split channels{.inner = tiling.aFactorAlign, .outer = tiling.aLoopTimes, .tail = tiling.aFactorTail};
  return {.recipe = {.dtype = plan.dtype, .view = {tiling.rDim, tiling.aDim, 1}},
          .cores = tiling.usedCoreNum,
          .row_step = tiling.blockFactor,
          .full = work(tiling.binaryBlockCnt, tiling.binaryBlockTail, tiling.binaryFoldPoint,
                       {tiling.dxLoopFactor, tiling.dxLoopTimes, tiling.dxLoopTail}),
          .last = work(tiling.lastCoreBlockCnt, tiling.lastCoreLoopTail, tiling.lastCoreFoldPoint,
                       {tiling.dxLastCoreFactor, tiling.dxLastCoreTimes, tiling.dxLastCoreTail}),
          .sum_channels = channels,
          .merge_channels = channels,
          .dx_channels = channels,
          .pitch = tiling.aDim,
          .dgamma_offset = tiling.usedCoreNum * tiling.aDim,
          .stale_up_to = tiling.stale_up_to()};
}

void kernel(Launch& launch, const Plan& plan) { run_three_stages(launch, three_stages_in(plan)); }
Outline outline(const Plan& plan) { return outline_three_stages(three_stages_in(plan), plan.dtype); }

void rules(FieldCheck& check) {
  const auto tiling = check.plan().data.as<SplitRowsTiling>();
  check.locate(&tiling);
  if (!check.counts({tiling.rDim, tiling.aDim, tiling.usedCoreNum, tiling.blockFactor})) return;
  check.cores({tiling.usedCoreNum});
  check.fits({tiling.usedCoreNum, tiling.aDim});
  check.whole_blocks({tiling.aFactorAlign}, element_size(check.plan().dtype));
  if (check.is_valid()) check_three_stages(check, three_stages_in(check.plan()));
}

}  // namespace

constinit const Row kRaSplitR{
    .strategy = strategy("ra_split_r", "channels last, many rows: the cores share out the rows"),
    .code = code<SplitRowsTiling, kKey>(stages, kernel, outline, rules, audit),
    .attempt = attempt};

}  // namespace tilecalc::batch_norm_grad
