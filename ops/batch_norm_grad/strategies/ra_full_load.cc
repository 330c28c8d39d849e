#include <algorithm>
#include <limits>

#include "ops/batch_norm_grad/kernel/pass.h"
#include "ops/batch_norm_grad/strategies/strategies.h"
#include "ops/batch_norm_grad/tiling/buffers.h"
#include "ops/batch_norm_grad/tiling/channel_blocks.h"

namespace tilecalc::batch_norm_grad {
namespace {

constexpr uint64_t kKey = 20000000;

/// The fields from `foldLoopStep1` on order the additions inside a tile.
struct FullLoadTiling {
  BaseTiling baseTilingData;
  RowSum binaryAddTilingData{};
  ChannelBlocks blocks;
  int64_t mainALoopFactor, mainALoopFactorAligned, tailALoopFactor, tailALoopFactorAligned, foldLoopStep1,
      foldLoopOffset1, foldLoopStep2, foldLoopOffset2, foldLoopStep3, foldLoopOffset3, reduceRecursionLoop,
      reduceLoopTimes;
  TILECALC_FIELDS(baseTilingData, binaryAddTilingData, blocks, mainALoopFactor, mainALoopFactorAligned, tailALoopFactor,
                  tailALoopFactorAligned, foldLoopStep1, foldLoopOffset1, foldLoopStep2, foldLoopOffset2, foldLoopStep3,
                  foldLoopOffset3, reduceRecursionLoop, reduceLoopTimes)
};

/// Up to here CANN takes the logarithm of 0.
constexpr int64_t kUndefinedUpTo = 2;

Attempt attempt(const Problem& problem, const Platform& platform) {
  if (const auto refusal = unless_problem_is(Mode::kTraining, Axes::kRa, problem)) return *refusal;
  const Units units(problem.dtype, platform.block_size);
  const int64_t rows = problem.view.rows;
  if (const int64_t limit = units.widens() ? 766 : 958; rows >= limit) {
    return decline("r1 is {}, which is not below {} for {}", rows, limit, problem.dtype);
  }
  const ChannelBlocks blocks = ChannelBlocks::among(problem.view.channels, platform.vector_cores, units);
  const int64_t tree_rows = std::max<int64_t>(1, power_of_two_below(rows));
  const int64_t channel_bytes = (6 * units.element * rows) + (kFloatBytes * ((2 * tree_rows) + 10));
  const int64_t channels_in_ub = align_down(platform.ub_offered() / channel_bytes, units.per_block);
  const int64_t main = std::min(blocks.mainBlockFactor, channels_in_ub);
  const int64_t tail = std::min(blocks.tailBlockFactor, channels_in_ub);
  const int64_t folded_pairs = (rows - tree_rows) / 2;
  const int64_t half_folded_pairs = rows == 1 ? 0 : rows % 2;
  return Plan{
      .key = kKey,
      .block_dim = blocks.numBlocks,
      .workspace_size = platform.system_workspace(),
      .data = FullLoadTiling{
          .baseTilingData = base_tiling(problem.view, share_channels(problem.view.channels, platform.vector_cores)),
          .blocks = blocks,
          .mainALoopFactor = main,
          .mainALoopFactorAligned = align_up(main, units.per_block),
          .tailALoopFactor = tail,
          .tailALoopFactorAligned = align_up(tail, units.per_block),
          .foldLoopStep1 = folded_pairs,
          .foldLoopOffset1 = tree_rows,
          .foldLoopStep2 = half_folded_pairs,
          .foldLoopOffset2 = 2 * folded_pairs,
          .foldLoopStep3 = std::max<int64_t>((tree_rows / 2) - folded_pairs - half_folded_pairs, 0),
          .foldLoopOffset3 = 2 * (folded_pairs + half_folded_pairs),
          .reduceRecursionLoop = rows <= kUndefinedUpTo ? std::numeric_limits<int64_t>::max()
                                                        : std::max<int64_t>(bit_count(tree_rows) - 3, 0),
          .reduceLoopTimes = tree_rows / 2}};
}

void audit(const Case& request, const Plan& plan, Warnings& warnings) {
  const Problem problem = problem_of(request);
  if (problem.view.rows <= kUndefinedUpTo) {
    warn(
        warnings, Hazard::kIntegerWrap,
        "r1 is {}, so reduceRecursionLoop comes from the logarithm of 0 and depends on the host; the kernel ignores it",
        problem.view.rows);
  }
  if (plan.data.as<FullLoadTiling>().mainALoopFactor == 0) {
    warn(warnings, Hazard::kUnwrittenOutput,
         "{} rows of one block do not fit {} bytes of UB, so mainALoopFactor is 0, and the kernel divides by it",
         problem.view.rows, request.platform.ub_offered());
  }
}

Stages stages(const Plan& plan) {
  const auto tiling = plan.data.as<FullLoadTiling>();
  const Units units(plan.dtype, plan.block_size);
  const int64_t rows = tiling.baseTilingData.r1Dim;
  const int64_t pitch = std::max(tiling.mainALoopFactorAligned, tiling.tailALoopFactorAligned);
  Buffers buffers("main", units.block);
  buffers.doubled({"dy", "x", "dx"}, {units.element, rows, pitch})
      .doubled({"mean", "rstd", "scale", "dbeta", "dgamma"}, {kFloatBytes, pitch});
  if (rows > 4) buffers.single({"dbeta tree", "dgamma tree"}, {kFloatBytes, pitch, tiling.reduceLoopTimes});
  return {buffers.take()};
}

void kernel(Launch& launch, const Plan& plan) {
  const auto tiling = plan.data.as<FullLoadTiling>();
  const Range rows{.begin = 0, .size = tiling.baseTilingData.r1Dim};
  const auto pieces_of_core = [&](Core& core) {
    const int64_t piece = tiling.blocks.is_tail(core.index())
                              ? core.positive(tiling.tailALoopFactor, "tailALoopFactor")
                              : core.positive(tiling.mainALoopFactor, "mainALoopFactor");
    return pieces_of(tiling.blocks.of_core(core.index()), piece);
  };
  const Recipe recipe{.dtype = plan.dtype, .view = tiling.baseTilingData.view()};
  Pass::run_on_pieces(launch, "main", recipe, pieces_of_core, [&](Pass& pass) {
    const Sums& sums = pass.sum(rows, kOneColumn);
    pass.write_sums(sums);
    pass.write_training_dx(rows, kOneColumn, sums);
  });
}

Outline outline(const Plan& plan) {
  const auto tiling = plan.data.as<FullLoadTiling>();
  const View view = tiling.baseTilingData.view();
  return outline_by_channels(
      plan, view, {view.rows, tiling.mainALoopFactor, 1}, [=](int64_t core) { return tiling.blocks.of_core(core); },
      /*reads=*/1);
}

void rules(FieldCheck& check) {
  const auto tiling = check.plan().data.as<FullLoadTiling>();
  const BaseTiling& base = tiling.baseTilingData;
  check.locate(&tiling);
  if (!check.counts({tiling.mainALoopFactor}, {tiling.reduceRecursionLoop})) return;
  check_blocks(check, tiling.blocks, check_view(check, base.r1Dim, base.aDim, base.r0Dim));
  if (tiling.blocks.mainBlockCount < tiling.blocks.numBlocks) check.positive({tiling.tailALoopFactor});
  check.whole_blocks({tiling.mainALoopFactorAligned, tiling.tailALoopFactorAligned}, element_size(check.plan().dtype));
  check_pitch(check, std::max(tiling.mainALoopFactor, tiling.tailALoopFactor),
              std::max(tiling.mainALoopFactorAligned, tiling.tailALoopFactorAligned));
}

}  // namespace

constinit const Row kRaFullLoad{
    .strategy = strategy("ra_full_load", "channels last, few rows: all fit UB, and are read once"),
    .code = code<FullLoadTiling, kKey>(stages, kernel, outline, rules, audit),
    .attempt = attempt};

}  // namespace tilecalc::batch_norm_grad
