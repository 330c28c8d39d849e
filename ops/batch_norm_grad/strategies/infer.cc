#include <algorithm>

#include "ops/batch_norm_grad/kernel/chunk_walker.h"
#include "ops/batch_norm_grad/kernel/inference_arithmetic.h"
#include "ops/batch_norm_grad/strategies/inference.h"
#include "ops/batch_norm_grad/strategies/strategies.h"

namespace tilecalc::batch_norm_grad {
namespace {

constexpr uint64_t kKeyByRows = 910001;
constexpr uint64_t kKeyByColumns = 910002;

struct InferDx {
  TileShares shares;
  int64_t r1Dim, aDim, r0Dim, r1Outer, aOuter, r0Outer, tileBlockR1Len, tileBlockR1Tail, tileBlockALen, tileBlockATail,
      tileBlockR0Len, tileBlockR0Tail;
  int64_t tileBlockAPaddingNum = 0;
  float epsilon;
  TILECALC_FIELDS(shares, r1Dim, aDim, r0Dim, r1Outer, aOuter, r0Outer, tileBlockR1Len, tileBlockR1Tail, tileBlockALen,
                  tileBlockATail, tileBlockR0Len, tileBlockR0Tail, tileBlockAPaddingNum, epsilon)

  DxTiles tiles() const {
    return {.shares = shares,
            .grid = {.rows = {tileBlockR1Len, r1Outer, tileBlockR1Tail},
                     .columns = {tileBlockR0Len, r0Outer, tileBlockR0Tail}},
            .channels = {tileBlockALen, aOuter, tileBlockATail}};
  }
};

struct InferTiling {
  InferDx baseTilingData;
  ChunkRowSums rowSums;
  ChannelShares shares;
  ChunkSizes sizes;
  EnableFlags flags;
  TILECALC_FIELDS(baseTilingData, rowSums, shares, sizes, flags)

  Chunks chunks(uint64_t key) const {
    return {
        .mode = key == kKeyByRows ? ChunkMode::kByRows : ChunkMode::kByColumns, .row_sums = rowSums, .sizes = sizes};
  }
};

InferDx dx_tiling(const Problem& problem, int64_t budget, const Units& units, int64_t cores) {
  const View& view = problem.view;
  const TileShape tile = fit_tile(budget, units.per_vector, view.rows, view.columns);
  const Split rows = cut(view.rows, tile.rows);
  const Split channels = cut(view.channels, std::min(tile.copies, view.channels));
  const Split columns = cut(view.columns, tile.columns);
  return {.shares = TileShares::among(rows.outer * channels.outer * columns.outer, cores),
          .r1Dim = view.rows,
          .aDim = view.channels,
          .r0Dim = view.columns,
          .r1Outer = rows.outer,
          .aOuter = channels.outer,
          .r0Outer = columns.outer,
          .tileBlockR1Len = rows.inner,
          .tileBlockR1Tail = rows.tail,
          .tileBlockALen = channels.inner,
          .tileBlockATail = channels.tail,
          .tileBlockR0Len = columns.inner,
          .tileBlockR0Tail = columns.tail,
          .epsilon = problem.epsilon};
}

Attempt attempt(const Problem& problem, const Platform& platform) {
  if (const auto refusal = unless_problem_is(Mode::kInference, Axes::kRar, problem)) return *refusal;
  const Units units(problem.dtype, platform.block_size);
  const auto budget = dx_budget(units, platform.ub_offered());
  if (const auto* refusal = std::get_if<Refusal>(&budget)) return *refusal;
  const auto outcome = cut_into_chunks(problem.view, units, platform.ub_offered());
  if (const auto* refusal = std::get_if<Refusal>(&outcome)) return *refusal;

  const auto& chunks = std::get<Chunks>(outcome);
  const InferTiling tiling{
      .baseTilingData = dx_tiling(problem, std::get<int64_t>(budget), units, platform.vector_cores),
      .rowSums = chunks.row_sums,
      .shares = share_channels(problem.view.channels, platform.vector_cores),
      .sizes = chunks.sizes,
      .flags = EnableFlags::of(problem)};
  return Plan{.key = chunks.mode == ChunkMode::kByRows ? kKeyByRows : kKeyByColumns,
              .block_dim = std::max(tiling.baseTilingData.shares.usedCoreNums, tiling.shares.blockNum),
              .workspace_size = platform.system_workspace(),
              .data = tiling};
}

void audit(const Case& request, const Plan& plan, Warnings& warnings) {
  const auto tiling = plan.data.as<InferTiling>();
  audit_dx_budget(Units(plan.dtype, request.platform.block_size), request.platform.ub_offered(), warnings);
  audit_chunk_budget(request.platform.ub_offered(), warnings);
  if (tiling.flags.sums()) audit_chunk_sums(tiling.chunks(plan.key), warnings);
}

Stages stages(const Plan& plan) {
  const auto tiling = plan.data.as<InferTiling>();
  const Units units(plan.dtype, plan.block_size);
  Stages enabled;
  if (tiling.flags.dx()) enabled.push_back(inference_dx_stage(tiling.baseTilingData.tiles(), units));
  if (tiling.flags.sums()) enabled.push_back(chunk_buffers("sums", tiling.chunks(plan.key), units).take());
  return enabled;
}

void kernel(Launch& launch, const Plan& plan) {
  const auto tiling = plan.data.as<InferTiling>();
  const InferDx& dx = tiling.baseTilingData;
  Recipe recipe = inference_recipe(plan.dtype, {dx.r1Dim, dx.aDim, dx.r0Dim}, dx.epsilon, tiling.flags);
  if (plan.key == kKeyByColumns) recipe.order = TermOrder::kRstdFirst;
  if (tiling.flags.dx() && run_inference_dx(launch, recipe, dx.tiles())) {
    InferenceArithmetic(launch, recipe).write_all_dx(dx.tiles().grid.rows.extent());
  }
  if (!tiling.flags.sums()) return;
  Pass::run(launch, "sums", recipe, [&](Pass& pass) {
    ChunkWalker walker(pass, recipe.view, tiling.chunks(plan.key));
    for (const Range channel : pieces_of(tiling.shares.of_core(pass.core().index()), 1)) {
      pass.select(channel);
      pass.write_sums(walker.sum());
    }
  });
}

Outline outline(const Plan& plan) {
  const auto tiling = plan.data.as<InferTiling>();
  const InferDx& dx = tiling.baseTilingData;
  const View view{dx.r1Dim, dx.aDim, dx.r0Dim};
  const Chunks chunks = tiling.chunks(plan.key);
  const Division sums = Division::along("sums", dimensions_of(view, chunks.tile_in(view)), kChannelAxis,
                                        [=](int64_t core) { return tiling.shares.of_core(core); });
  Outline outline = inference_outline(view, plan.dtype, dx.tiles(), sums, tiling.flags);
  outline.remarks.emplace_back(chunks.remark());
  return outline;
}

void rules(FieldCheck& check) {
  const auto tiling = check.plan().data.as<InferTiling>();
  const InferDx& dx = tiling.baseTilingData;
  check.locate(&tiling);
  if (!check.counts({}, {tiling.sizes.ubRDimTailTail})) return;
  const View view = check_view(check, dx.r1Dim, dx.aDim, dx.r0Dim);
  check.unchanged(&dx.epsilon, &dx.epsilon);
  check.whole_blocks({dx.tileBlockR0Len}, element_size(check.plan().dtype));
  check_inference(check, view, dx.shares, dx.tiles(), tiling.flags);
  check_shares(check, tiling.shares, view);
  check_chunks(check, tiling.sizes, tiling.chunks(check.plan().key).mode, view);
}

}  // namespace

constinit const Row kInfer{
    .strategy = strategy("infer", "inference: dx in tiles, then the sums a channel at a time in chunks"),
    .code = code<InferTiling, kKeyByRows, kKeyByColumns>(stages, kernel, outline, rules, audit),
    .attempt = attempt};

}  // namespace tilecalc::batch_norm_grad
