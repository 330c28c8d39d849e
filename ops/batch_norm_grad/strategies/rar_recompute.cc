#include "ops/batch_norm_grad/kernel/chunk_walker.h"
#include "ops/batch_norm_grad/strategies/strategies.h"

namespace tilecalc::batch_norm_grad {
namespace {

constexpr uint64_t kKeyByRows = 31000000;
constexpr uint64_t kKeyByColumns = 32000000;

struct RecomputeTiling {
  BaseTiling baseTilingData;
  ChunkRowSums rowSums;
  ChunkSizes sizes;
  TILECALC_FIELDS(baseTilingData, rowSums, sizes)
};

Chunks chunks_in(const Plan& plan) {
  const auto tiling = plan.data.as<RecomputeTiling>();
  return {.mode = plan.key == kKeyByRows ? ChunkMode::kByRows : ChunkMode::kByColumns,
          .row_sums = tiling.rowSums,
          .sizes = tiling.sizes};
}

Attempt attempt(const Problem& problem, const Platform& platform) {
  if (const auto refusal = unless_problem_is(Mode::kTraining, Axes::kRar, problem)) return *refusal;
  const auto outcome = cut_into_chunks(problem.view, Units(problem.dtype, platform.block_size), platform.ub_offered());
  if (const auto* refusal = std::get_if<Refusal>(&outcome)) return *refusal;
  const auto& chunks = std::get<Chunks>(outcome);
  const ChannelShares shares = share_channels(problem.view.channels, platform.vector_cores);
  return Plan{
      .key = chunks.mode == ChunkMode::kByRows ? kKeyByRows : kKeyByColumns,
      .block_dim = shares.blockNum,
      .workspace_size = platform.system_workspace(),
      .data = RecomputeTiling{
          .baseTilingData = base_tiling(problem.view, shares), .rowSums = chunks.row_sums, .sizes = chunks.sizes}};
}

void audit(const Case& request, const Plan& plan, Warnings& warnings) {
  const Chunks chunks = chunks_in(plan);
  audit_chunk_budget(request.platform.ub_offered(), warnings);
  audit_chunk_sums(chunks, warnings);
  if (chunks.is_whole()) {
    warn(warnings, Hazard::kIntegerWrap,
         "one chunk holds a channel's {} values, so CANN's tailBinAddTilingData is undefined; the kernel ignores it",
         chunks.sizes.ubRDimFactor);
  }
}

Stages stages(const Plan& plan) {
  const Units units(plan.dtype, plan.block_size);
  return {chunk_buffers("main", chunks_in(plan), units).doubled({"scale"}, {units.block}).take()};
}

void kernel(Launch& launch, const Plan& plan) {
  const BaseTiling base = plan.data.as<RecomputeTiling>().baseTilingData;
  Pass::run(launch, "main", {.dtype = plan.dtype, .view = base.view()}, [&](Pass& pass) {
    ChunkWalker walker(pass, base.view(), chunks_in(plan));
    for (const Range channel : pieces_of(base.shares.of_core(pass.core().index()), 1)) {
      pass.select(channel);
      const Sums& sums = walker.sum();
      pass.write_sums(sums);
      walker.write_dx(sums);
    }
  });
}

Outline outline(const Plan& plan) {
  const BaseTiling base = plan.data.as<RecomputeTiling>().baseTilingData;
  const Chunks chunks = chunks_in(plan);
  Outline outline = outline_by_channels(
      plan, base.view(), chunks.tile_in(base.view()), [=](int64_t core) { return base.shares.of_core(core); },
      /*reads=*/2);
  outline.remarks.emplace_back(chunks.remark());
  return outline;
}

void rules(FieldCheck& check) {
  const auto tiling = check.plan().data.as<RecomputeTiling>();
  const BaseTiling& base = tiling.baseTilingData;
  check.locate(&tiling);
  if (!check.counts({}, {tiling.sizes.ubRDimTailTail})) return;
  const View view = check_view(check, base.r1Dim, base.aDim, base.r0Dim);
  check_shares(check, base.shares, view);
  check_chunks(check, tiling.sizes, chunks_in(check.plan()).mode, view);
}

}  // namespace

constinit const Row kRarRecompute{
    .strategy = strategy("rar_recompute", "a channel at a time in chunks, read again for dx"),
    .code = code<RecomputeTiling, kKeyByRows, kKeyByColumns>(stages, kernel, outline, rules, audit),
    .attempt = attempt};

}  // namespace tilecalc::batch_norm_grad
