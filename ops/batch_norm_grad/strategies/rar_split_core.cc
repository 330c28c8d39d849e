#include "lib/base/numbers.h"
#include "ops/batch_norm_grad/kernel/three_stages.h"
#include "ops/batch_norm_grad/strategies/strategies.h"
#include "ops/batch_norm_grad/tiling/buffers.h"
#include "ops/batch_norm_grad/tiling/spread.h"

namespace tilecalc::batch_norm_grad {
namespace {

constexpr uint64_t kKeyByRows = 1000;
constexpr uint64_t kKeyByColumns = 1100;

struct SpreadExtents {
  static constexpr bool kInPlace = true;
  int64_t r1Dim, aDim, aDimAligned, r0Dim, usedCoreNums;
  TILECALC_FIELDS(r1Dim, aDim, aDimAligned, r0Dim, usedCoreNums)
};

struct TilesOfSpreadRows {
  static constexpr bool kInPlace = true;
  int64_t r0Inner, r0Outer, r0Tail, r0TailAligned, r1InnerInner, r1InnerOuter, r1InnerTail, r1TailOuter, r1TailTail;
  TILECALC_FIELDS(r0Inner, r0Outer, r0Tail, r0TailAligned, r1InnerInner, r1InnerOuter, r1InnerTail, r1TailOuter,
                  r1TailTail)

  static TilesOfSpreadRows from(const SpreadCuts& cuts, const Units& units) {
    return {.r0Inner = cuts.columns.inner,
            .r0Outer = cuts.columns.outer,
            .r0Tail = cuts.columns.tail,
            .r0TailAligned = align_up(cuts.columns.tail, units.per_block),
            .r1InnerInner = cuts.rows.inner,
            .r1InnerOuter = cuts.rows.outer,
            .r1InnerTail = cuts.rows.tail,
            .r1TailOuter = cuts.last.outer,
            .r1TailTail = cuts.last.tail};
  }

  Grid grid(bool is_last) const {
    return {
        .rows = is_last ? Split{r1InnerInner, r1TailOuter, r1TailTail} : Split{r1InnerInner, r1InnerOuter, r1InnerTail},
        .columns = {r0Inner, r0Outer, r0Tail}};
  }
};

struct SplitRowsTiling {
  BaseTiling baseTilingData{};
  SpreadExtents extents;
  int64_t r1Inner, r1Tail;
  TilesOfSpreadRows tiles_Stg0;
  ChannelPieces channels_Stg0;
  MergePieces channels_Stg1;
  TilesOfSpreadRows tiles_Stg2;
  ChannelPieces channels_Stg2;
  SpreadFolds folds;
  TILECALC_FIELDS(baseTilingData, extents, r1Inner, r1Tail, tiles_Stg0, channels_Stg0, channels_Stg1, tiles_Stg2,
                  channels_Stg2, folds)

  /// CANN takes the offset in bytes for one in floats, and asks for 16 MiB more so that it fits.
  int64_t dgamma_offset() const { return kFloatBytes * extents.usedCoreNums * extents.aDimAligned; }
  int64_t row_step() const { return r1Inner; }
  static int64_t column_step() { return 0; }

  CoreWork work(bool is_last) const {
    return {
        .sum_tiles = tiles_Stg0.grid(is_last), .fold = folds.of_core(is_last), .dx_tiles = tiles_Stg2.grid(is_last)};
  }
};

struct SpreadColumns {
  static constexpr bool kInPlace = true;
  int64_t r0InnerInner, r0InnerOuter, r0InnerTail, r0TailOuter, r0TailTail, r0TailTailAligned;
  TILECALC_FIELDS(r0InnerInner, r0InnerOuter, r0InnerTail, r0TailOuter, r0TailTail, r0TailTailAligned)

  static SpreadColumns from(const SpreadCuts& cuts, const Units& units) {
    return {.r0InnerInner = cuts.columns.inner,
            .r0InnerOuter = cuts.columns.outer,
            .r0InnerTail = cuts.columns.tail,
            .r0TailOuter = cuts.last.outer,
            .r0TailTail = cuts.last.tail,
            .r0TailTailAligned = align_up(cuts.last.tail, units.per_block)};
  }

  Split split(bool is_last) const {
    return is_last ? Split{r0InnerInner, r0TailOuter, r0TailTail} : Split{r0InnerInner, r0InnerOuter, r0InnerTail};
  }
};

struct WholeRows {
  static constexpr bool kInPlace = true;
  int64_t r1Inner, r1Outer, r1Tail;
  TILECALC_FIELDS(r1Inner, r1Outer, r1Tail)

  static WholeRows from(const SpreadCuts& cuts) { return {cuts.rows.inner, cuts.rows.outer, cuts.rows.tail}; }
  Split split() const { return {r1Inner, r1Outer, r1Tail}; }
};

struct SplitColumnsTiling {
  BaseTiling baseTilingData{};
  SpreadExtents extents;
  int64_t r0Inner, r0Tail;
  SpreadColumns columns_Stg0;
  WholeRows rows_Stg0;
  ChannelPieces channels_Stg0;
  MergePieces channels_Stg1;
  WholeRows rows_Stg2;
  SpreadColumns columns_Stg2;
  ChannelPieces channels_Stg2;
  SpreadFolds folds;
  TILECALC_FIELDS(baseTilingData, extents, r0Inner, r0Tail, columns_Stg0, rows_Stg0, channels_Stg0, channels_Stg1,
                  rows_Stg2, columns_Stg2, channels_Stg2, folds)

  int64_t dgamma_offset() const { return extents.usedCoreNums * extents.aDimAligned; }
  static int64_t row_step() { return 0; }
  int64_t column_step() const { return r0Inner; }

  CoreWork work(bool is_last) const {
    return {.sum_tiles = {.rows = rows_Stg0.split(), .columns = columns_Stg0.split(is_last)},
            .fold = folds.of_core(is_last),
            .dx_tiles = {.rows = rows_Stg2.split(), .columns = columns_Stg2.split(is_last)}};
  }
};

SpreadExtents extents_of(const View& view, const Spread& spread, const Units& units) {
  return {.r1Dim = view.rows,
          .aDim = view.channels,
          .aDimAligned = align_up(view.channels, units.floats_per_block),
          .r0Dim = view.columns,
          .usedCoreNums = spread.cores.outer};
}

Attempt attempt_rows(const Problem& problem, const Platform& platform) {
  if (const auto refusal = unless_problem_is(Mode::kTraining, Axes::kRar, problem)) return *refusal;
  const View& view = problem.view;
  const int64_t cores = platform.vector_cores;
  if (view.channels > cores / 4) return decline("{} channels exceed a quarter of {} cores", view.channels, cores);
  if (view.rows < cores) return decline("r1 is {}, which is less than the {} cores", view.rows, cores);
  if (5 * view.values_of_channel() < platform.ub_offered()) {
    return decline("a channel has {} values, fewer than a fifth of UB's {} bytes", view.values_of_channel(),
                   platform.ub_offered());
  }
  const auto outcome = spread_over_cores(SpreadAxis::kRows, problem, platform);
  if (const auto* refusal = std::get_if<Refusal>(&outcome)) return *refusal;

  const auto& spread = std::get<Spread>(outcome);
  const Units units(problem.dtype, platform.block_size);
  const SplitRowsTiling tiling{.extents = extents_of(view, spread, units),
                               .r1Inner = spread.cores.inner,
                               .r1Tail = spread.cores.tail,
                               .tiles_Stg0 = TilesOfSpreadRows::from(spread.sum_tiles, units),
                               .channels_Stg0 = spread.sum_channels,
                               .channels_Stg1 = spread.merge_channels,
                               .tiles_Stg2 = TilesOfSpreadRows::from(spread.dx_tiles, units),
                               .channels_Stg2 = spread.dx_channels,
                               .folds = spread.folds};
  return three_stage_plan(kKeyByRows, tiling, spread.cores.outer, tiling.extents.aDimAligned, platform, 16 * kMiB);
}

Attempt attempt_columns(const Problem& problem, const Platform& platform) {
  constexpr int64_t kLeastColumns = 102400;
  if (const auto refusal = unless_problem_is(Mode::kTraining, Axes::kRar, problem)) return *refusal;
  const View& view = problem.view;
  if (view.columns < kLeastColumns) return decline("r0 is {}, which is less than {}", view.columns, kLeastColumns);
  if (view.channels > 1 || view.rows > 1) {
    return decline("a is {} and r1 is {}, and both must be 1", view.channels, view.rows);
  }
  const auto outcome = spread_over_cores(SpreadAxis::kColumns, problem, platform);
  if (const auto* refusal = std::get_if<Refusal>(&outcome)) return *refusal;

  const auto& spread = std::get<Spread>(outcome);
  const Units units(problem.dtype, platform.block_size);
  const SplitColumnsTiling tiling{.extents = extents_of(view, spread, units),
                                  .r0Inner = spread.cores.inner,
                                  .r0Tail = spread.cores.tail,
                                  .columns_Stg0 = SpreadColumns::from(spread.sum_tiles, units),
                                  .rows_Stg0 = WholeRows::from(spread.sum_tiles),
                                  .channels_Stg0 = spread.sum_channels,
                                  .channels_Stg1 = spread.merge_channels,
                                  .rows_Stg2 = WholeRows::from(spread.dx_tiles),
                                  .columns_Stg2 = SpreadColumns::from(spread.dx_tiles, units),
                                  .channels_Stg2 = spread.dx_channels,
                                  .folds = spread.folds};
  return three_stage_plan(kKeyByColumns, tiling, spread.cores.outer, tiling.extents.aDimAligned, platform);
}

template <class Tiling>
void audit(const Case& request, const Plan& plan, Warnings& warnings) {
  const auto tiling = plan.data.as<Tiling>();
  audit_spread(tiling.channels_Stg0, tiling.channels_Stg2, request.platform, warnings);
  const SpreadExtents& extents = tiling.extents;
  const int64_t last_row = tiling.dgamma_offset() + ((extents.usedCoreNums - 1) * extents.aDimAligned);
  if (const int64_t end = kFloatBytes * (last_row + extents.aDim); end > plan.kernel_workspace) {
    warn(warnings, Hazard::kOutOfBounds, "the partial sums of dgamma end at byte {} of the kernel's {} of workspace",
         end, plan.kernel_workspace);
  }
}

int64_t tile_elements(const Grid& tiles, const ChannelPieces& channels) {
  return saturating_product({tiles.rows.inner, tiles.columns.inner, channels.aInner});
}

template <class Tiling>
Stages stages(const Plan& plan) {
  const auto tiling = plan.data.as<Tiling>();
  const Units units(plan.dtype, plan.block_size);
  const CoreWork work = tiling.work(false);
  const int64_t elements = tile_elements(work.sum_tiles, tiling.channels_Stg0);
  const int64_t channels = tiling.channels_Stg0.aInnerAligned;
  return {Buffers("sums", units.block)
              .doubled({"dy", "x"}, {units.element, elements})
              .single({"terms"}, {units.widens() ? 2 : 1, kFloatBytes, elements})
              .doubled({"mean", "rstd", "dbeta", "dgamma"}, {kFloatBytes, channels})
              .single({"dbeta cache", "dgamma cache"}, {kFloatBytes, channels, work.fold.caches})
              .take(),
          merge_stage(units, tiling.channels_Stg1.aInner, tiling.extents.usedCoreNums),
          dx_stage(units, tiling.channels_Stg2.aInnerAligned, tile_elements(work.dx_tiles, tiling.channels_Stg2))};
}

template <class Tiling>
ThreeStages three_stages_in(const Plan& plan) {
  const auto tiling = plan.data.as<Tiling>();
  const SpreadExtents& extents = tiling.extents;
  return {.recipe = {.dtype = plan.dtype, .view = {extents.r1Dim, extents.aDim, extents.r0Dim}},
          .cores = extents.usedCoreNums,
          .row_step = tiling.row_step(),
          .column_step = tiling.column_step(),
          .full = tiling.work(false),
          .last = tiling.work(true),
          .sum_channels = tiling.channels_Stg0.split(),
          .merge_channels = tiling.channels_Stg1.split(),
          .dx_channels = tiling.channels_Stg2.split(),
          .pitch = extents.aDimAligned,
          .dgamma_offset = tiling.dgamma_offset()};
}

template <class Tiling>
void rules(FieldCheck& check) {
  const auto tiling = check.plan().data.as<Tiling>();
  const SpreadExtents& extents = tiling.extents;
  check.locate(&tiling);
  if (!check.counts({extents.r1Dim, extents.aDim, extents.aDimAligned, extents.r0Dim, extents.usedCoreNums})) return;
  check.cores({extents.usedCoreNums});
  check.fits({extents.usedCoreNums, extents.aDimAligned, kFloatBytes});
  check.whole_blocks({extents.aDimAligned, tiling.channels_Stg0.aInnerAligned, tiling.channels_Stg2.aInnerAligned},
                     kFloatBytes);
  check_pitch(check, tiling.channels_Stg0.aInner, tiling.channels_Stg0.aInnerAligned);
  check_pitch(check, tiling.channels_Stg2.aInner, tiling.channels_Stg2.aInnerAligned);
  if (check.is_valid()) check_three_stages(check, three_stages_in<Tiling>(check.plan()));
}

template <class Tiling, uint64_t kKey>
constexpr StrategyCode kSpreading{
    .has_key = key_among<kKey>,
    .layout = layout_of<Tiling>,
    .stages = stages<Tiling>,
    .kernel = [](Launch& launch, const Plan& plan) { run_three_stages(launch, three_stages_in<Tiling>(plan)); },
    .outline = [](const Plan& plan) { return outline_three_stages(three_stages_in<Tiling>(plan), plan.dtype); },
    .rules = rules<Tiling>,
    .audit = audit<Tiling>};

}  // namespace

constinit const Row kRarSplitCoreR1{
    .strategy = strategy("rar_split_core_r1", "few, large channels: the cores share out the batch"),
    .code = kSpreading<SplitRowsTiling, kKeyByRows>,
    .attempt = attempt_rows};

constinit const Row kRarSplitCoreR0{
    .strategy = strategy("rar_split_core_r0", "one long row: the cores share out its columns"),
    .code = kSpreading<SplitColumnsTiling, kKeyByColumns>,
    .attempt = attempt_columns};

}  // namespace tilecalc::batch_norm_grad
