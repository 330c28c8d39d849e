#include "ops/batch_norm_grad/kernel/three_stages.h"

#include <algorithm>
#include <utility>

#include "ops/batch_norm_grad/tiling/buffers.h"
#include "ops/batch_norm_grad/tiling/outlines.h"

namespace tilecalc::batch_norm_grad {
namespace {

/// The workspace's two arrays of partial sums, through two buffers of a stage.
class Partials {
 public:
  Partials(const Launch& launch, const ThreeStages& tiling, const Buffer& dbeta, const Buffer& dgamma)
      : workspace_(launch.workspace()),
        dbeta_(dbeta),
        dgamma_(dgamma),
        pitch_(tiling.pitch),
        dgamma_offset_(tiling.dgamma_offset) {}

  void write(Core& core, int64_t row, Range channels, const Sums& sums) const {
    const auto target = [&](const Buffer& buffer, int64_t offset) {
      return core.store(buffer, workspace_, Region::of(channels.shifted(offset + (row * pitch_)))).as<float>();
    };
    std::copy_n(sums.dbeta.begin(), channels.size, target(dbeta_, 0));
    std::copy_n(sums.dgamma.begin(), channels.size, target(dgamma_, dgamma_offset_));
  }

  Sums sum_of_first(Core& core, int64_t rows, Range channels) const {
    const auto source = [&](const Buffer& buffer, int64_t offset) {
      const Region region{
          .offset = offset + channels.begin, .length = channels.size, .rows = {.count = rows, .stride = pitch_}};
      return core.load(buffer, workspace_, region).as<float>();
    };
    const float* dbeta = source(dbeta_, 0);
    Sums sums;
    sum_partials(dbeta, source(dgamma_, dgamma_offset_), rows, pitch_, channels.size, sums);
    return sums;
  }

 private:
  Global workspace_;
  Buffer dbeta_;
  Buffer dgamma_;
  int64_t pitch_;
  int64_t dgamma_offset_;
};

CoreWork work_of(const ThreeStages& tiling, int64_t core) {
  CoreWork work = core + 1 == tiling.cores ? tiling.last : tiling.full;
  for (Grid* grid : {&work.sum_tiles, &work.dx_tiles}) {
    grid->first_row = core * tiling.row_step;
    grid->first_column = core * tiling.column_step;
  }
  return work;
}

/// Calls `work` on each of the first `cores` cores, with each piece of the channels selected in turn.
void run_stage(Launch& launch, std::string_view stage, const Recipe& recipe, int64_t cores, const Split& pieces,
               const std::function<void(Pass&, Range channels)>& work) {
  Pass::run(launch, stage, recipe, [&](Pass& pass) {
    if (pass.core().index() >= cores) return;
    pass.core().positive(pieces.inner, "the number of channels in a tile");
    for (const Range channels : pieces) {
      pass.select(channels);
      work(pass, channels);
    }
  });
}

}  // namespace

Plan three_stage_plan(uint64_t key, TilingData data, int64_t cores, int64_t pitch, const Platform& platform,
                      int64_t spare_bytes) {
  const int64_t workspace = spare_bytes + (2 * kFloatBytes * cores * pitch);
  return {.key = key,
          .block_dim = cores,
          .workspace_size = platform.system_workspace() + workspace,
          .kernel_workspace = workspace,
          .schedule_mode = 1,
          .data = std::move(data)};
}

Stage merge_stage(const Units& units, int64_t channels, int64_t cores) {
  return Buffers("merge", units.block)
      .doubled({"dbeta partials", "dgamma partials"}, {kFloatBytes, channels, cores})
      .doubled({"dbeta", "dgamma", "dbeta for workspace", "dgamma for workspace"}, {kFloatBytes, channels})
      .take();
}

Stage dx_stage(const Units& units, int64_t channels, int64_t tile_elements) {
  return Buffers("dx", units.block)
      .doubled({"dy", "x", "dx"}, {units.element, tile_elements})
      .doubled({"mean", "rstd", "scale", "dbeta", "dgamma"}, {kFloatBytes, channels})
      .take();
}

void run_three_stages(Launch& launch, const ThreeStages& tiling) {
  const auto partials = [&](std::string_view stage, std::string_view dbeta, std::string_view dgamma) {
    return Partials(launch, tiling, launch.stage(stage).buffer(dbeta), launch.stage(stage).buffer(dgamma));
  };

  const Partials own_row = partials("sums", "dbeta", "dgamma");
  run_stage(launch, "sums", tiling.recipe, tiling.cores, tiling.sum_channels, [&](Pass& pass, Range channels) {
    const CoreWork work = work_of(tiling, pass.core().index());
    own_row.write(pass.core(), pass.core().index(), channels, sum_in_cache_tree(pass, work.sum_tiles, work.fold));
  });

  const Partials all_rows = partials("merge", "dbeta partials", "dgamma partials");
  const Partials merged_row = partials("merge", "dbeta for workspace", "dgamma for workspace");
  run_stage(launch, "merge", tiling.recipe, 1, tiling.merge_channels, [&](Pass& pass, Range channels) {
    const Sums sums = all_rows.sum_of_first(pass.core(), tiling.cores, channels);
    pass.write_sums(sums);
    merged_row.write(pass.core(), 0, channels, sums);
  });

  const Partials totals = partials("dx", "dbeta", "dgamma");
  run_stage(launch, "dx", tiling.recipe, tiling.cores, tiling.dx_channels, [&](Pass& pass, Range channels) {
    if (channels.size <= tiling.stale_up_to) return;
    const Sums sums = totals.sum_of_first(pass.core(), 1, channels);
    const Grid tiles = work_of(tiling, pass.core().index()).dx_tiles;
    for (int64_t tile = 0; tile < tiles.count(); ++tile) {
      pass.write_training_dx(tiles.rows_of(tile), tiles.columns_of(tile), sums);
    }
  });
}

Outline outline_three_stages(const ThreeStages& tiling, Dtype dtype) {
  const View& view = tiling.recipe.view;
  const bool by_rows = tiling.row_step > 0;
  const int64_t step = by_rows ? tiling.row_step : tiling.column_step;
  const auto spread = [&](std::string_view name, const Grid& tiles, const Split& channels) {
    return Division::along(name, dimensions_of(view, {tiles.rows.inner, channels.inner, tiles.columns.inner}),
                           by_rows ? kRowAxis : kColumnAxis,
                           [=](int64_t core) { return Range{.begin = core * step, .size = step}; });
  };
  const Division merge = Division::along(
      "merge", {{"partial sums", tiling.cores, tiling.cores}, {"a", view.channels, tiling.merge_channels.inner}}, 1,
      [=](int64_t core) { return core == 0 ? Range{.size = view.channels} : Range(); });
  const int64_t elements = view.elements();
  const int64_t partials = tiling.cores * view.channels;
  const int64_t array_bytes = kFloatBytes * tiling.cores * tiling.pitch;
  const Division sums = spread("sums", tiling.full.sum_tiles, tiling.sum_channels);
  const Division dx = spread("dx", tiling.full.dx_tiles, tiling.dx_channels);
  const Loops loops(view, dtype);
  const VectorLoop merging{.loads = {{.element_bytes = 2 * kFloatBytes, .reuse = Reuse()}}, .work = {.simple = 2}};
  return {.divisions = {sums, merge, dx},
          .principal = 2,
          // The partial sums are written and read, and the totals are written once and read by every core.
          .traffic = {.inputs = {2 * elements, 2 * elements, partials, 2 * partials, 2 * partials},
                      .outputs = {elements, view.channels, view.channels},
                      .workspace_bytes = 2 * kFloatBytes * ((3 * partials) + view.channels)},
          .workspace = {{"partial sums of dbeta", array_bytes}, {"partial sums of dgamma", array_bytes}},
          .remarks = {"all cores meet at a barrier between the passes"},
          .routine = routine_of({{.division = 0, .body = loops.sums(tile_of(sums))},
                                 {.division = 1, .body = merging, .follows_barrier = true},
                                 {.division = 2,
                                  .body = loops.dx(tile_of(dx), /*reads_x=*/true, static_cast<double>(elements)),
                                  .follows_barrier = true}})};
}

}  // namespace tilecalc::batch_norm_grad
