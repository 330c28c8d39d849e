#include "ops/elementwise/kernel.h"

#include "lib/model/convert.h"

namespace tilecalc::elementwise {

void map_tiles(Launch& launch, const std::function<TileRun(Core&)>& run_of, const TileFunction& compute) {
  const Stage& stage = launch.stage("main");
  const Buffer* input = index_of(stage.buffers, "input") ? &stage.buffer("input") : nullptr;
  const Buffer& output = stage.buffer(index_of(stage.buffers, "output") ? "output" : "input");
  const Global x = launch.input(0);
  const Global y = launch.output(0);
  launch.run(stage, [&](Core& core) {
    const auto [first, tiles] = run_of(core);
    for (const Range piece : tiles) {
      const Region tile = Region::of(piece.shifted(first));
      const ReadView source = input != nullptr ? core.load(*input, x, tile) : ReadView();
      compute(source, core.store(output, y, tile), tile.length);
    }
  });
}

TileRun tile_run(const CompactTiling& tiling, Core& core) {
  core.positive(tiling.dim0, "dim0");
  core.positive(tiling.coreNum, "coreNum");
  core.positive(tiling.ubFormer, "ubFormer");
  return tile_run(divide(tiling.dim0, tiling.coreNum, tiling.ubFormer), core.index());
}

TileFunction fill_with(double value) {
  return [=](ReadView /*x*/, WriteView y, int64_t count) { fill(y, count, value); };
}

}  // namespace tilecalc::elementwise
