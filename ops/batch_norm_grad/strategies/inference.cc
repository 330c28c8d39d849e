#include "ops/batch_norm_grad/strategies/inference.h"

#include <algorithm>

#include "ops/batch_norm_grad/kernel/inference_arithmetic.h"
#include "ops/batch_norm_grad/tiling/buffers.h"
#include "ops/batch_norm_grad/tiling/outlines.h"

namespace tilecalc::batch_norm_grad {
namespace {

/// For the scale and the variance of as many channels as a vector has elements, though a tile may have more.
int64_t set_aside(const Units& units) { return 2 * kFloatBytes * units.per_vector; }

/// Calls `visit(rows, channels, columns, has_new_channels)` for each tile of a core's share.
template <class Visit>
void for_each_tile(const DxTiles& tiles, int64_t core, Visit visit) {
  const Grid& grid = tiles.grid;
  const Range share = tiles.shares.of_core(core);
  for (int64_t tile = share.begin; tile < share.end(); ++tile) {
    const int64_t place = tile % grid.count();
    visit(grid.rows_of(place), tiles.channels[tile / grid.count()], grid.columns_of(place),
          tile == share.begin || place == 0);
  }
}

}  // namespace

EnableFlags EnableFlags::of(const Problem& problem) {
  const auto flag = [&](size_t output) { return problem.wanted.at(output) ? 1 : 0; };
  return {.enableDx = flag(kDx), .enableDgamma = flag(kDgamma), .enableDbeta = flag(kDbeta)};
}

TileShares TileShares::among(int64_t tiles, int64_t cores) {
  const Split shares = Split::among(tiles, cores);
  return {.totalTiles = tiles, .tilesPerCore = shares.inner, .usedCoreNums = shares.outer};
}

Range TileShares::of_core(int64_t core) const {
  if (core >= usedCoreNums) return {};
  const int64_t first = core * tilesPerCore;
  return {.begin = first, .size = std::min(tilesPerCore, totalTiles - first)};
}

std::variant<int64_t, Refusal> dx_budget(const Units& units, int64_t ub) {
  const int64_t pair_bytes = 2 * units.per_vector * units.element;
  const int64_t vectors = wrapping_budget(ub / kDoubleBuffer, set_aside(units), pair_bytes);
  if (vectors == 0) {
    return reject("the smallest tile of dx needs {} bytes and UB has {}, so CANN divides by zero",
                  kDoubleBuffer * (set_aside(units) + pair_bytes), ub);
  }
  return vectors;
}

void audit_dx_budget(const Units& units, int64_t ub, Warnings& warnings) {
  if (ub / kDoubleBuffer < set_aside(units)) {
    warn(warnings, Hazard::kIntegerWrap, "{} bytes are set aside from a UB of {}, so the budget of a tile of dx wraps",
         kDoubleBuffer * set_aside(units), ub);
  }
}

Stage inference_dx_stage(const DxTiles& tiles, const Units& units) {
  return Buffers("dx", units.block)
      .doubled({"dy", "dx"}, {units.element, tiles.grid.rows.inner, tiles.channels.inner, tiles.grid.columns.inner})
      .doubled({"scale", "variance"}, {kFloatBytes, tiles.channels.inner})
      .take();
}

Recipe inference_recipe(Dtype dtype, const View& view, float epsilon, const EnableFlags& flags) {
  return {.dtype = dtype,
          .view = view,
          .epsilon = epsilon,
          .writes_dgamma = flags.enableDgamma != 0,
          .writes_dbeta = flags.enableDbeta != 0};
}

bool run_inference_dx(Launch& launch, const Recipe& recipe, const DxTiles& tiles) {
  Pass::run(launch, "dx", recipe, [&](Pass& pass) {
    Core& core = pass.core();
    if (core.index() >= tiles.shares.usedCoreNums) return;
    core.positive(tiles.grid.count(), "the count of a channel's tiles");
    for_each_tile(tiles, core.index(), [&](Range rows, Range channels, Range columns, bool has_new_channels) {
      if (has_new_channels) pass.select(channels);
      pass.check_inference_dx(rows, columns);
    });
  });
  if (launch.has_stopped()) return false;
  const InferenceArithmetic arithmetic(launch, recipe);
  const bool has_dx = launch.output(kDx).elements > 0;
  if (has_dx && arithmetic.is_whole(tiles.grid.rows.extent()) && launch.has_covered(kDx)) return true;
  launch.threads().for_each(launch.cores(), [&](int64_t core) {
    for_each_tile(tiles, core, [&](Range rows, Range channels, Range columns, bool /*has_new_channels*/) {
      arithmetic.write_dx(rows, channels, columns);
    });
  });
  return false;
}

Outline inference_outline(const View& view, Dtype dtype, const DxTiles& tiles, const Division& sums,
                          const EnableFlags& flags) {
  Outline outline;
  std::vector<Loop> loops;
  int64_t dx_channels = 0;  // a core loads the values of each piece of channels that it comes to
  if (flags.dx()) {
    const Division dx = Division::by_tiles("dx",
                                           {{"a", view.channels, tiles.channels.inner},
                                            {"r1", view.rows, tiles.grid.rows.inner},
                                            {"r0", view.columns, tiles.grid.columns.inner}},
                                           [=](int64_t core) { return tiles.shares.of_core(core); });
    for (int64_t core = 0; core < tiles.shares.usedCoreNums; ++core) {
      const std::vector<Box> share = dx.share_of(core);
      if (!share.empty()) dx_channels += share.back().front().end() - share.front().front().begin;
    }
    outline.divisions.push_back(dx);
    const View tile{tiles.grid.rows.inner, tiles.channels.inner, tiles.grid.columns.inner};
    loops.push_back({.division = 0, .body = Loops(view, dtype).dx(tile, /*reads_x=*/false)});
  }
  if (flags.sums()) {
    loops.push_back({.division = outline.divisions.size(), .body = Loops(view, dtype).sums(tile_of(sums))});
    outline.divisions.push_back(sums);
  }
  outline.routine = routine_of(std::move(loops));
  const int64_t dx_elements = flags.dx() ? view.elements() : 0;
  const int64_t summed = flags.sums() ? view.elements() : 0;
  const int64_t summed_channels = flags.sums() ? view.channels : 0;
  outline.traffic = {
      .inputs = {dx_elements + summed, summed, dx_channels, summed_channels, dx_channels + summed_channels},
      .outputs = {dx_elements, flags.enableDgamma != 0 ? view.channels : 0,
                  flags.enableDbeta != 0 ? view.channels : 0}};
  return outline;
}

}  // namespace tilecalc::batch_norm_grad
