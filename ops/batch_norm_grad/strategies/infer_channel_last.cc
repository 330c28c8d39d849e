#include <algorithm>
#include <optional>

#include "lib/base/numbers.h"
#include "ops/batch_norm_grad/kernel/inference_arithmetic.h"
#include "ops/batch_norm_grad/strategies/inference.h"
#include "ops/batch_norm_grad/strategies/strategies.h"
#include "ops/batch_norm_grad/tiling/buffers.h"

namespace tilecalc::batch_norm_grad {
namespace {

constexpr uint64_t kKey = 900000;

constexpr int64_t kBlockRows = 128;

struct ChannelLastDx {
  TileShares shares;
  int64_t aDim, aOuter, bOuter, tileBlockALen, tileBlockATail, tileBlockAPaddingNum, tileBlockBLen, tileBlockBTail;
  float epsilon;
  TILECALC_FIELDS(shares, aDim, aOuter, bOuter, tileBlockALen, tileBlockATail, tileBlockAPaddingNum, tileBlockBLen,
                  tileBlockBTail, epsilon)

  DxTiles tiles() const {
    return {.shares = shares,
            .grid = {.rows = {tileBlockBLen, bOuter, tileBlockBTail}},
            .channels = {tileBlockALen, aOuter, tileBlockATail}};
  }
};

struct RowBlocks {
  static constexpr bool kInPlace = true;
  int64_t binAddRFactor, binAddRLoop, binAddRTotalLoop, binAddRTail, binAddBasicBlockLoop, binAddMainFoldCount,
      binAddCacheBufferCount, binAddResultCacheID;
  TILECALC_FIELDS(binAddRFactor, binAddRLoop, binAddRTotalLoop, binAddRTail, binAddBasicBlockLoop, binAddMainFoldCount,
                  binAddCacheBufferCount, binAddResultCacheID)

  /// The struct counts full partners only. A short last block is one more.
  Fold fold() const {
    return {.basic = binAddBasicBlockLoop,
            .partners = binAddMainFoldCount + binAddRTotalLoop - binAddRLoop,
            .caches = binAddCacheBufferCount,
            .result = binAddResultCacheID};
  }
};

struct SumPieces {
  static constexpr bool kInPlace = true;
  int64_t aDim, aOuter, aInner, aTail, aOuterPerCore, usedCoreNums;
  TILECALC_FIELDS(aDim, aOuter, aInner, aTail, aOuterPerCore, usedCoreNums)

  TileShares shares() const {
    return {.totalTiles = aOuter, .tilesPerCore = aOuterPerCore, .usedCoreNums = usedCoreNums};
  }
};

struct ChannelLastTiling {
  ChannelLastDx dxTilingData;
  RowBlocks rows_Stg1;
  SumPieces channels_Stg1{};
  EnableFlags flags{};
  TILECALC_FIELDS(dxTilingData, rows_Stg1, channels_Stg1, flags)
};

Units units_of(Dtype dtype) { return {dtype, kCannBlockSize}; }

ChannelLastDx dx_tiling(const Problem& problem, int64_t budget, const Platform& platform) {
  const View& view = problem.view;
  const Units units = units_of(problem.dtype);
  const Split rows = cut(view.rows, std::min(view.rows, budget));
  const int64_t channel_bytes = kDoubleBuffer * 2 * ((units.element * rows.inner) + kFloatBytes);
  const int64_t channels_in_ub = std::min(view.channels, platform.ub_offered() / channel_bytes);
  const Split channels = cut(view.channels, std::max(units.per_vector, align_down(channels_in_ub, units.per_vector)));
  return {.shares = TileShares::among(rows.outer * channels.outer, platform.vector_cores),
          .aDim = view.channels,
          .aOuter = channels.outer,
          .bOuter = rows.outer,
          .tileBlockALen = channels.inner,
          .tileBlockATail = channels.tail,
          .tileBlockAPaddingNum = channels.inner - channels.tail,
          .tileBlockBLen = rows.inner,
          .tileBlockBTail = rows.tail,
          .epsilon = problem.epsilon};
}

RowBlocks row_blocks(int64_t rows) {
  const Split blocks = cut(rows, kBlockRows);
  const Fold fold = fold_blocks(blocks.outer);
  return {.binAddRFactor = kBlockRows,
          .binAddRLoop = rows / kBlockRows,
          .binAddRTotalLoop = blocks.outer,
          .binAddRTail = blocks.tail,
          .binAddBasicBlockLoop = fold.basic,
          .binAddMainFoldCount = (rows / kBlockRows) - fold.basic,
          .binAddCacheBufferCount = fold.caches,
          .binAddResultCacheID = fold.result};
}

/// What the sum stage needs for one block of channels.
int64_t least_sum_bytes(const RowBlocks& rows, const Units& units) {
  const int64_t floats_of_channel = (4 * kBlockRows) + 10 + (2 * rows.binAddCacheBufferCount);
  return units.per_block * kFloatBytes * floats_of_channel;
}

Attempt attempt(const Problem& problem, const Platform& platform) {
  if (const auto refusal = unless_problem_is(Mode::kInference, Axes::kRa, problem)) return *refusal;
  const Units units = units_of(problem.dtype);
  const auto budget = dx_budget(units, platform.ub_offered());
  if (const auto* refusal = std::get_if<Refusal>(&budget)) return *refusal;

  ChannelLastTiling tiling{.dxTilingData = dx_tiling(problem, std::get<int64_t>(budget), platform),
                           .rows_Stg1 = row_blocks(problem.view.rows)};
  if (const int64_t blocks_in_ub = platform.ub_offered() / least_sum_bytes(tiling.rows_Stg1, units); blocks_in_ub > 0) {
    const int64_t channels = problem.view.channels;
    const int64_t blocks_of_core = ceil_div(ceil_div(channels, units.per_block), platform.vector_cores);
    const Split pieces = cut(channels, units.per_block * std::min(blocks_in_ub, blocks_of_core));
    const Split cores = Split::among(pieces.outer, platform.vector_cores);
    tiling.channels_Stg1 = {.aDim = channels,
                            .aOuter = pieces.outer,
                            .aInner = pieces.inner,
                            .aTail = pieces.tail,
                            .aOuterPerCore = cores.inner,
                            .usedCoreNums = cores.outer};
    tiling.flags = EnableFlags::of(problem);
  }
  return Plan{.key = kKey,
              .block_dim = std::max(tiling.dxTilingData.shares.usedCoreNums, tiling.channels_Stg1.usedCoreNums),
              .workspace_size = platform.system_workspace(),
              .data = tiling};
}

void audit(const Case& request, const Plan& plan, Warnings& warnings) {
  const auto tiling = plan.data.as<ChannelLastTiling>();
  const Units units = units_of(plan.dtype);
  audit_dx_budget(units, request.platform.ub_offered(), warnings);
  if (tiling.channels_Stg1.aInner == 0 && std::ranges::count(problem_of(request).wanted, true) > 0) {
    warn(warnings, Hazard::kUnwrittenOutput,
         "the sums need {} bytes and UB has {}, so CANN leaves every enable flag 0, and nothing is written",
         least_sum_bytes(tiling.rows_Stg1, units), request.platform.ub_offered());
  }
}

Stages stages(const Plan& plan) {
  const auto tiling = plan.data.as<ChannelLastTiling>();
  const Units units = units_of(plan.dtype);
  Stages enabled;
  if (tiling.flags.dx()) enabled.push_back(inference_dx_stage(tiling.dxTilingData.tiles(), units));
  if (!tiling.flags.sums()) return enabled;
  const int64_t rows = tiling.rows_Stg1.binAddRFactor;
  const int64_t channels = tiling.channels_Stg1.aInner;
  Buffers buffers("sums", units.block);
  buffers.doubled({"dy", "x"}, {units.element, rows, channels});
  if (units.widens()) buffers.single({"terms"}, {2, kFloatBytes, rows, channels});
  buffers.doubled({"mean", "variance", "dbeta", "dgamma"}, {kFloatBytes, channels})
      .single({"dbeta of block", "dgamma of block"}, {kFloatBytes, channels})
      .single({"dbeta cache", "dgamma cache"}, {kFloatBytes, channels, tiling.rows_Stg1.binAddCacheBufferCount});
  enabled.push_back(buffers.take());
  return enabled;
}

void kernel(Launch& launch, const Plan& plan) {
  const auto tiling = plan.data.as<ChannelLastTiling>();
  const ChannelLastDx& dx = tiling.dxTilingData;
  // The struct has no count of rows, and only training divides by it.
  const auto recipe_for = [&](int64_t channels) {
    return inference_recipe(plan.dtype, {.rows = 0, .channels = channels, .columns = 1}, dx.epsilon, tiling.flags);
  };
  const Recipe dx_recipe = recipe_for(dx.aDim);
  const bool owes_dx = tiling.flags.dx() && run_inference_dx(launch, dx_recipe, dx.tiles());

  const RowBlocks& rows = tiling.rows_Stg1;
  const SumPieces& channels = tiling.channels_Stg1;
  const Grid blocks{.rows = {rows.binAddRFactor, rows.binAddRTotalLoop, rows.binAddRTail}};
  Recipe recipe = recipe_for(channels.aDim);
  const InferenceArithmetic arithmetic(launch, recipe);
  std::optional<BlockSums> known;
  // The sums of shorter blocks would take as much memory as a tensor.
  if (tiling.flags.sums() && rows.binAddRFactor >= kBlockRows / 4 && 0 < rows.binAddRTail &&
      rows.binAddRTail <= rows.binAddRFactor && arithmetic.is_whole(blocks.rows.extent())) {
    recipe.known = &known.emplace(arithmetic.sum_all_blocks(blocks.rows, owes_dx));
  } else if (owes_dx) {
    InferenceArithmetic(launch, dx_recipe).write_all_dx(dx.tiles().grid.rows.extent());
  }
  if (!tiling.flags.sums()) return;

  const auto pieces_of_core = [&](Core& core) {
    const Range share = channels.shares().of_core(core.index());
    const int64_t last = share.end() == channels.aOuter ? channels.aTail : channels.aInner;
    return Split::Iterator{.split = {channels.aInner, share.size, last}, .first = share.begin * channels.aInner};
  };
  Pass::run_on_pieces(launch, "sums", recipe, pieces_of_core,
                      [&](Pass& pass) { pass.write_sums(sum_in_cache_tree(pass, blocks, rows.fold())); });
}

Outline outline(const Plan& plan) {
  const auto tiling = plan.data.as<ChannelLastTiling>();
  const DxTiles tiles = tiling.dxTilingData.tiles();
  const View view{tiles.grid.rows.extent(), tiling.dxTilingData.aDim, 1};
  const SumPieces channels = tiling.channels_Stg1;
  const Division sums =
      Division::along("sums", dimensions_of(view, {tiling.rows_Stg1.binAddRFactor, channels.aInner, 1}), kChannelAxis,
                      [=](int64_t core) {
                        const Range pieces = channels.shares().of_core(core);
                        return Range{.begin = pieces.begin * channels.aInner, .size = pieces.size * channels.aInner};
                      });
  return inference_outline(view, plan.dtype, tiles, sums, tiling.flags);
}

void rules(FieldCheck& check) {
  const auto tiling = check.plan().data.as<ChannelLastTiling>();
  const ChannelLastDx& dx = tiling.dxTilingData;
  const RowBlocks& rows = tiling.rows_Stg1;
  const SumPieces& channels = tiling.channels_Stg1;
  check.locate(&tiling);
  if (!check.counts({dx.aDim, channels.aDim, channels.aOuterPerCore, channels.usedCoreNums})) return;
  const View view = problem_of(check.request()).view;
  check.equals(dx.aDim, view.channels);
  check.equals(channels.aDim, view.channels);
  check.reach(kChannelAxis, dx.aDim + channels.aDim);
  check.unchanged(&dx.epsilon, &dx.epsilon);
  check.whole_blocks({dx.tileBlockALen, channels.aInner}, element_size(check.plan().dtype));
  check_inference(check, view, dx.shares, dx.tiles(), tiling.flags);
  check.cores({channels.usedCoreNums});
  check.reach(kChannelAxis, saturating_multiply(channels.usedCoreNums, channels.aOuterPerCore), channels.aInner);
  check.pieces(kChannelAxis, "the channels of the sums", {channels.aInner, channels.aOuter, channels.aTail},
               view.channels);
  const int64_t cores = std::min(channels.usedCoreNums, check.plan().block_dim);
  if (tiling.flags.sums() && saturating_multiply(cores, channels.aOuterPerCore) < channels.aOuter) {
    check.warn(Hazard::kUnwrittenOutput, "the sums have {} pieces of channels, and {} cores take {} each",
               channels.aOuter, cores, channels.aOuterPerCore);
  }
  check_sum_tiles(check, {.rows = {rows.binAddRFactor, rows.binAddRTotalLoop, rows.binAddRTail}}, rows.fold(),
                  view.rows, 1);
}

}  // namespace

constinit const Row kInferChannelLast{
    .strategy =
        strategy("infer_channel_last", "inference, channels last: dx in tiles, then the sums in blocks of 128 rows",
                 /*ignores_block_size=*/true),
    .code = code<ChannelLastTiling, kKey>(stages, kernel, outline, rules, audit),
    .attempt = attempt};

}  // namespace tilecalc::batch_norm_grad
