#include "ops/elementwise/kernel.h"

#include <algorithm>

#include "lib/model/convert.h"

namespace tilecalc::elementwise {
namespace {

constexpr int64_t kPieceUnit = 64;  // whole cache lines in any type
constexpr int64_t kShortestPiece = 16384;
constexpr int64_t kLongestPiece = 65536;

}  // namespace

void map_tiles(Launch& launch, const std::function<TileRun(Core&)>& run_of, const TileFunction& compute) {
  const Stage& stage = launch.stage("main");
  const Buffer* input = index_of(stage.buffers, "input") ? &stage.buffer("input") : nullptr;
  const Buffer& output = stage.buffer(index_of(stage.buffers, "output") ? "output" : "input");
  const Global x = launch.input(0);
  const Global y = launch.output(0);
  launch.run_on_one_thread(stage, [&](Core& core) {
    const auto [first, tiles] = run_of(core);
    for (const Range piece : tiles) {
      const Region tile = Region::of(piece.shifted(first));
      if (input != nullptr) core.load(*input, x, tile);
      core.store(output, y, tile);
    }
  });

  // An element does not depend on its tile, so adjacent tiles are computed as one, and cut to suit the threads.
  const Stores stores = stores_for(2 * y.elements * y.element_size);
  launch.written(0).for_each([&](const Region& run) {
    const int64_t size =
        std::clamp(align_up(ceil_div(run.length, launch.threads().count()), kPieceUnit), kShortestPiece, kLongestPiece);
    launch.threads().for_each_piece(run.length, size, [&](Range piece) {
      const int64_t first = run.offset + piece.begin;
      compute(input != nullptr ? x.readable.from(first) : ReadView(), y.writable.from(first), piece.size, stores);
    });
  });
}

std::function<TileRun(Core&)> runs_of(const CompactTiling& tiling) {
  const bool divides = std::min<int64_t>({tiling.dim0, tiling.coreNum, tiling.ubFormer}) > 0;
  return [&tiling, full = divides ? divide(tiling.dim0, tiling.coreNum, tiling.ubFormer) : FullTiling()](Core& core) {
    core.positive(tiling.dim0, "dim0");
    core.positive(tiling.coreNum, "coreNum");
    core.positive(tiling.ubFormer, "ubFormer");
    return tile_run(full, core.index());
  };
}

TileFunction fill_with(double value) {
  return [=](ReadView /*x*/, WriteView y, int64_t count, Stores /*stores*/) { fill(y, count, value); };
}

}  // namespace tilecalc::elementwise
