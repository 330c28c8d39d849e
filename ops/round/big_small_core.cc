#include "ops/round/round.h"

#include <algorithm>
#include <limits>

#include "ops/elementwise/rules.h"
#include "ops/round/compute.h"

namespace tilecalc::round_op {
namespace {

/// The big cores, which take one more block than the small ones, are the first `tailBlockNum`.
struct BigSmallTiling {
  uint64_t smallCoreDataNum, bigCoreDataNum, finalBigTileNum, finalSmallTileNum, tileDataNum, smallTailDataNum,
      bigTailDataNum, tailBlockNum;
  int64_t decimals;  // the scale factor, despite its name
  TILECALC_FIELDS(smallCoreDataNum, bigCoreDataNum, finalBigTileNum, finalSmallTileNum, tileDataNum, smallTailDataNum,
                  bigTailDataNum, tailBlockNum, decimals)
};

constexpr int64_t kMostDecimals = 18;  // of a scale factor that fits int64

int64_t ub_parts(const Problem& problem) {
  if (problem.dtype == Dtype::kInt32) return 4;
  if (problem.dtype == Dtype::kFloat32) return problem.decimals == 0 ? 5 : 6;
  return problem.decimals == 0 ? 8 : 10;
}

/// CANN converts a float32 10^decimals to int64. Out of range, this gives what x86-64 does.
int64_t scale_factor(int64_t decimals) {
  if (decimals < 0) return 0;
  if (decimals > kMostDecimals) return std::numeric_limits<int64_t>::min();
  return static_cast<int64_t>(static_cast<float>(power_of_ten(decimals)));
}

Attempt attempt(const Problem& problem, const Platform& platform) {
  if (platform.soc == Soc::kAscend950) return decline("the soc is {}", platform.soc);
  const int64_t block_elements = platform.block_size / element_size(problem.dtype);
  const int64_t least_ub = platform.block_size * ub_parts(problem);
  const int64_t tile_elements = block_elements * (platform.ub_offered() / least_ub);
  if (tile_elements == 0) {
    return reject("the smallest tile needs {} bytes of UB ({} parts of a {}-byte block), and {} are offered", least_ub,
                  ub_parts(problem), platform.block_size, platform.ub_offered());
  }
  const int64_t blocks = ceil_div(problem.elements, block_elements);
  if (static_cast<uint64_t>(blocks) > std::numeric_limits<uint64_t>::max() / platform.block_size) {
    return reject("x fills 2^64 bytes or more, and CANN's count of them wraps");
  }
  const int64_t cores = problem.elements <= tile_elements ? 1 : std::min(platform.vector_cores, blocks);
  const int64_t big_cores = blocks % cores;
  const int64_t small_share = block_elements * (blocks / cores);
  const int64_t big_share = big_cores > 0 ? small_share + block_elements : 0;
  const Split small = Split::by_size(small_share, tile_elements);
  const Split big = big_cores > 0 ? Split::by_size(big_share, tile_elements) : Split();
  const auto field = [](int64_t value) { return static_cast<uint64_t>(value); };
  return Plan{.block_dim = cores,
              .workspace_size = platform.system_workspace(),
              .data = BigSmallTiling{.smallCoreDataNum = field(small_share),
                                     .bigCoreDataNum = field(big_share),
                                     .finalBigTileNum = field(big.outer),
                                     .finalSmallTileNum = field(small.outer),
                                     .tileDataNum = field(tile_elements),
                                     .smallTailDataNum = field(small.tail),
                                     .bigTailDataNum = field(big.tail),
                                     .tailBlockNum = field(big_cores),
                                     .decimals = scale_factor(problem.decimals)}};
}

void audit(const Case& request, const Plan& plan, Warnings& warnings) {
  const Problem problem = problem_of(request);
  const int64_t block_elements = plan.block_size / element_size(plan.dtype);
  if (const int64_t in_last_block = problem.elements % block_elements; in_last_block > 0) {
    warn(warnings, Hazard::kTailOverrun,
         "core {} moves whole {}-byte blocks, so it reads {} bytes past the end of x and writes as far past y",
         plan.block_dim - 1, plan.block_size, (block_elements - in_last_block) * element_size(plan.dtype));
  }
  if (problem.decimals < 0) {
    warn(warnings, Hazard::kWrongResult, "decimals {} makes the scale factor 0, and the kernel acts as for decimals 0",
         problem.decimals);
  }
  if (problem.decimals > kMostDecimals) {
    warn(warnings, Hazard::kIntegerWrap,
         "the scale factor 10^{} overflows int64: an x86-64 host stores -2^63, as here, and an AArch64 host 2^63 - 1",
         problem.decimals);
    if (plan.dtype != Dtype::kInt32) {
      warn(warnings, Hazard::kWrongResult, "decimals {} is above {}, and the kernel acts as for decimals 0",
           problem.decimals, kMostDecimals);
    }
  }
  const auto tiling = plan.data.as<BigSmallTiling>();
  if (const uint64_t tiles = std::max(tiling.finalBigTileNum, tiling.finalSmallTileNum); tiles > INT32_MAX) {
    warn(warnings, Hazard::kIntegerWrap, "a core has {} tiles, and the kernel counts them in an int32", tiles);
  }
}

Stages stages(const Plan& plan) {
  const auto tiling = plan.data.as<BigSmallTiling>();
  const auto tile_elements = static_cast<int64_t>(tiling.tileDataNum);
  const int64_t tile = tile_elements * element_size(plan.dtype);
  const int64_t wide_tile = tile_elements * element_size(Dtype::kFloat32);
  Stages all = {{.name = "main", .buffers = {}}};
  Stage& stage = all.front();
  stage.buffers = {{"input", tile, kDoubleBuffer}, {"output", tile, kDoubleBuffer}};
  if (tile < wide_tile) stage.buffers.push_back({"widened", wide_tile});
  if (tiling.decimals != 1) {
    stage.buffers.push_back({.name = "scale", .bytes = wide_tile, .is_touched = plan.dtype != Dtype::kInt32});
  }
  return all;
}

Shares shares_in(const BigSmallTiling& tiling) {
  return {.big_count = static_cast<int64_t>(tiling.tailBlockNum),
          .big = static_cast<int64_t>(tiling.bigCoreDataNum),
          .small = static_cast<int64_t>(tiling.smallCoreDataNum)};
}

elementwise::TileRun tile_run(const BigSmallTiling& tiling, int64_t core) {
  const Shares shares = shares_in(tiling);
  const bool is_big = shares.is_big(core);
  return {.first = shares[core].begin,
          .tiles = {.inner = static_cast<int64_t>(tiling.tileDataNum),
                    .outer = static_cast<int64_t>(is_big ? tiling.finalBigTileNum : tiling.finalSmallTileNum),
                    .tail = static_cast<int64_t>(is_big ? tiling.bigTailDataNum : tiling.smallTailDataNum)}};
}

Outline outline(const Plan& plan) {
  const auto tiling = plan.data.as<BigSmallTiling>();
  // It casts to float32 and back, rounds, and with decimals also fills a tensor with the scale, multiplies and divides.
  const bool scales = tiling.decimals != 1 && plan.dtype != Dtype::kInt32;
  const VectorWork work{.simple = (element_size(plan.dtype) < 4 ? 3.0 : 1.0) + (scales ? 2 : 0),
                        .slow = scales ? 1.0 : 0.0};
  Outline outline = elementwise::outline(shares_in(tiling)[plan.block_dim - 1].end(), plan.block_dim,
                                         [=](int64_t core) { return tile_run(tiling, core); },
                                         {.dtype = plan.dtype, .reads_x = true, .work = work});
  outline.remarks.push_back(fmt::format("the elements are counted in whole blocks of {} bytes", plan.block_size));
  return outline;
}

void rules(FieldCheck& check) {
  const Plan& plan = check.plan();
  const auto tiling = plan.data.as<BigSmallTiling>();
  check.locate(&tiling);
  if (!check.counts({tiling.smallCoreDataNum, tiling.finalSmallTileNum, tiling.tileDataNum, tiling.smallTailDataNum},
                    {tiling.decimals})) {
    return;
  }
  if (tiling.tailBlockNum > 0) check.positive({tiling.bigCoreDataNum, tiling.finalBigTileNum, tiling.bigTailDataNum});
  const auto tiles = static_cast<int64_t>(std::max(tiling.finalBigTileNum, tiling.finalSmallTileNum));
  check.require(tiles <= INT32_MAX, "a core has {} tiles, and the kernel counts them in an int32", tiles);
  check.fits({tiles, static_cast<int64_t>(tiling.tileDataNum)});
  check.fits({plan.block_dim, std::max(shares_in(tiling).big, shares_in(tiling).small)});
  check.whole_blocks({tiling.tileDataNum, tiling.smallTailDataNum, tiling.bigTailDataNum}, element_size(plan.dtype));
  check.unchanged(&tiling.decimals, &tiling.decimals);
  elementwise::check_runs(check, [&](int64_t core) { return tile_run(tiling, core); }, /*moves_whole_blocks=*/true);
}

elementwise::TileFunction tile_function(Dtype dtype, float scale) {
  if (dtype == Dtype::kInt32) return copy_integers();
  return scale > 1 ? round_scaled_up(scale) : round_to_nearest();
}

void kernel(Launch& launch, const Plan& plan) {
  const auto tiling = plan.data.as<BigSmallTiling>();
  const auto run_of = [&](Core& core) {
    elementwise::TileRun run = tile_run(tiling, core.index());
    run.tiles.outer = static_cast<int32_t>(run.tiles.outer);  // as CANN's kernel counts
    return run;
  };
  elementwise::map_tiles(launch, run_of, tile_function(plan.dtype, static_cast<float>(tiling.decimals)));
}

}  // namespace

constinit const StrategyRow<Problem> kBigSmallCore{
    .strategy = {.name = "big_small_core",
                 .summary = "every soc but Ascend950: blocks dealt out evenly, the first cores taking one more",
                 .shipped_for = Soc::kAscend910B},
    .code = {.has_key = key_among<0>,
             .layout = layout_of<BigSmallTiling>,
             .stages = stages,
             .kernel = kernel,
             .outline = outline,
             .rules = rules,
             .audit = audit},
    .attempt = attempt};

}  // namespace tilecalc::round_op
