#include "ops/batch_norm_grad/kernel/pass.h"
#include "ops/batch_norm_grad/strategies/strategies.h"
#include "ops/batch_norm_grad/tiling/buffers.h"

#include <utility>

namespace tilecalc::batch_norm_grad {
namespace {

constexpr uint64_t kKey = 10000000;

constexpr int64_t kValuesOfChannel = 5;  // mean, rstd, scale, dβ and dγ
constexpr int64_t kLeastBytesOfCore = 1024;

/// A "tail" block is the share of a core that has a channel more.
struct FullLoadTiling {
  BaseTiling baseTilingData;
  RowSum binaryAddTilingData;
  int64_t formerUbDim, ubLoopOfFormerBlock, ubTailOfFormerBlock, ubLoopOfTailBlock, ubTailOfTailBlock;
  TILECALC_FIELDS(baseTilingData, binaryAddTilingData, formerUbDim, ubLoopOfFormerBlock, ubTailOfFormerBlock,
                  ubLoopOfTailBlock, ubTailOfTailBlock)
};

/// x is widened where it lies.
int64_t x_bytes(int64_t pitch, const Units& units) { return align_up(kFloatBytes * pitch, 2 * units.block); }

Attempt attempt(const Problem& problem, const Platform& platform) {
  if (const auto refusal = unless_problem_is(Mode::kTraining, Axes::kRar, problem)) return *refusal;
  const View& view = problem.view;
  const Units units(problem.dtype, platform.block_size);
  const int64_t pitch = align_up(view.values_of_channel(), units.per_block);
  const RowSum row_sum = row_sum_over(power_of_two_below(view.values_of_channel()));
  const int64_t channel_bytes = (units.element * pitch) + x_bytes(pitch, units) + (kValuesOfChannel * kFloatBytes);
  const int64_t set_aside = (kDoubleBuffer * kValuesOfChannel * units.block) + row_sum.scratch_bytes(units.block);
  const int64_t channels_in_ub = (platform.ub_offered() - set_aside) / (kDoubleBuffer * channel_bytes);
  if (channels_in_ub <= 0) {
    return decline("one channel of {} values needs {} bytes, and UB has {}", view.values_of_channel(),
                   (kDoubleBuffer * channel_bytes) + set_aside, platform.ub_offered());
  }
  const ChannelShares shares =
      share_channels(view.channels, platform.vector_cores, ceil_div(kLeastBytesOfCore, channel_bytes));
  const Split former = cut(shares.formerBlockDim, channels_in_ub);
  const Split tail = cut(shares.tailBlockDim, channels_in_ub);
  return Plan{.key = kKey,
              .block_dim = shares.blockNum,
              .workspace_size = platform.system_workspace(),
              .data = FullLoadTiling{.baseTilingData = base_tiling(view, shares, pitch),
                                     .binaryAddTilingData = row_sum,
                                     .formerUbDim = channels_in_ub,
                                     .ubLoopOfFormerBlock = former.outer,
                                     .ubTailOfFormerBlock = former.tail,
                                     .ubLoopOfTailBlock = tail.outer,
                                     .ubTailOfTailBlock = tail.tail}};
}

Stages stages(const Plan& plan) {
  const auto tiling = plan.data.as<FullLoadTiling>();
  const Units units(plan.dtype, plan.block_size);
  const int64_t channels = tiling.formerUbDim;
  const int64_t pitch = tiling.baseTilingData.rAlign;
  Stage stage =
      Buffers("main", units.block)
          .doubled({"dy"}, {channels, units.element, pitch})
          .doubled({"x"}, {channels, x_bytes(pitch, units)})
          .doubled({"mean", "rstd", "scale", "dbeta", "dgamma"}, {kFloatBytes, channels})
          .single({"dbeta scratch", "dgamma scratch"}, {tiling.binaryAddTilingData.scratch_bytes(units.block)})
          .take();
  stage.buffers.back().is_touched = false;  // the kernel adds up both sums in the first scratch buffer
  return {std::move(stage)};
}

void kernel(Launch& launch, const Plan& plan) {
  const auto tiling = plan.data.as<FullLoadTiling>();
  const ChannelShares& shares = tiling.baseTilingData.shares;
  const View view = tiling.baseTilingData.view();
  const Range rows{.begin = 0, .size = view.rows};
  const Range columns{.begin = 0, .size = view.columns};
  Pass::run(launch, "main", {.dtype = plan.dtype, .view = view}, [&](Pass& pass) {
    const int64_t core = pass.core().index();
    if (core >= shares.blockNum) return;
    const Split pieces = core < shares.tailBlockNum
                             ? Split{tiling.formerUbDim, tiling.ubLoopOfTailBlock, tiling.ubTailOfTailBlock}
                             : Split{tiling.formerUbDim, tiling.ubLoopOfFormerBlock, tiling.ubTailOfFormerBlock};
    for (const Range channels : pieces) {
      pass.select(channels.shifted(shares.of_core(core).begin));
      const Sums& sums = pass.sum_as_row(rows, columns, tiling.binaryAddTilingData);
      pass.write_sums(sums);
      pass.write_training_dx(rows, columns, sums);
    }
  });
}

Outline outline(const Plan& plan) {
  const auto tiling = plan.data.as<FullLoadTiling>();
  const BaseTiling base = tiling.baseTilingData;
  return outline_by_channels(
      plan, base.view(), {base.r1Dim, tiling.formerUbDim, base.r0Dim},
      [=](int64_t core) { return base.shares.of_core(core); },
      /*reads=*/1);
}

void rules(FieldCheck& check) {
  const auto tiling = check.plan().data.as<FullLoadTiling>();
  const BaseTiling& base = tiling.baseTilingData;
  const ChannelShares& shares = base.shares;
  check.locate(&tiling);
  if (!check.counts({tiling.formerUbDim})) return;
  const View view = check_view(check, base.r1Dim, base.aDim, base.r0Dim);
  check_shares(check, shares, view);
  check.whole_blocks({base.rAlign}, element_size(check.plan().dtype));
  check_pitch(check, view.values_of_channel(), base.rAlign);
  check.pieces(kChannelAxis, "a core's channels",
               {tiling.formerUbDim, tiling.ubLoopOfFormerBlock, tiling.ubTailOfFormerBlock}, shares.formerBlockDim);
  if (shares.tailBlockNum > 0) {
    check.pieces(kChannelAxis, "a tail core's channels",
                 {tiling.formerUbDim, tiling.ubLoopOfTailBlock, tiling.ubTailOfTailBlock}, shares.tailBlockDim);
  }
}

}  // namespace

constinit const Row kRarFullLoad{.strategy = strategy("rar_full_load", "whole channels fit UB, and are read once"),
                                 .code = code<FullLoadTiling, kKey>(stages, kernel, outline, rules),
                                 .attempt = attempt};

}  // namespace tilecalc::batch_norm_grad
