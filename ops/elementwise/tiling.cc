#include "ops/elementwise/tiling.h"

#include <algorithm>
#include <limits>

#include "lib/base/numbers.h"

namespace tilecalc::elementwise {
namespace {

// Constants of this tiling, whatever the platform's block_size and vector_length.
constexpr int64_t kLeastBytesOfCore = 4 * kKiB;
constexpr int64_t kShareUnit = 512;  // elements
constexpr int64_t kTileUnitBytes = 256;

/// CANN counts the tensor in bits, in an int64, and rounds that up to a core's least share.
int64_t most_elements(const Graph& graph) {
  return (std::numeric_limits<int64_t>::max() - ((8 * kLeastBytesOfCore) - 1)) / (8 * graph.narrowest);
}

}  // namespace

std::variant<FullTiling, Refusal> tile(int64_t elements, const Graph& graph, const Platform& platform) {
  if (elements > most_elements(graph)) {
    return reject("the tensor has more than {} elements, beyond which CANN's count of its bits overflows",
                  most_elements(graph));
  }
  const int64_t tile_unit = kTileUnitBytes / graph.narrowest;
  const int64_t bytes_of_element = graph.slots() * graph.widest;
  const int64_t tile_elements = align_down(platform.ub_offered() / bytes_of_element, tile_unit);
  if (tile_elements == 0) {
    return reject("the smallest tile needs {} bytes of UB ({} slots of {} elements of {} bytes), and {} are offered",
                  bytes_of_element * tile_unit, graph.slots(), tile_unit, graph.widest, platform.ub_offered());
  }
  const int64_t cores = std::min(platform.vector_cores, ceil_div(elements * graph.narrowest, kLeastBytesOfCore));
  return divide(elements, static_cast<int32_t>(cores), static_cast<int32_t>(tile_elements));
}

FullTiling divide(int64_t elements, int32_t cores, int32_t tile_elements) {
  const Split shares = Split::by_size(elements, align_up(ceil_div(elements, cores), kShareUnit));
  const Split former = Split::by_size(shares.inner, tile_elements);
  const Split last = Split::by_size(shares.tail, tile_elements);
  return {.dim0 = elements,
          .coreNum = cores,
          .ubFormer = tile_elements,
          .blockFormer = shares.inner,
          .blockNum = shares.outer,
          .ubLoopOfFormerBlock = former.outer,
          .ubLoopOfTailBlock = last.outer,
          .ubTailOfFormerBlock = former.tail,
          .ubTailOfTailBlock = last.tail,
          .elemNum = tile_elements,
          .scheMode = 1};
}

Stages stages(const Graph& graph, int64_t tile_elements) {
  const int64_t slot = tile_elements * graph.widest;
  Stages all = {{.name = "main", .buffers = {}}};
  Stage& stage = all.front();
  stage.buffers.reserve(3);
  if (graph.inputs > 0) stage.buffers.push_back({"input", slot, kDoubleBuffer * graph.inputs});
  if (graph.outputs > 0) stage.buffers.push_back({"output", slot, kDoubleBuffer * graph.outputs});
  if (graph.scratch > 0) stage.buffers.push_back({"scratch", slot, graph.scratch});
  return all;
}

TileRun tile_run(const FullTiling& tiling, int64_t core) {
  if (core >= tiling.blockNum) return {};
  const bool is_last = core + 1 == tiling.blockNum;
  return {.first = core * tiling.blockFormer,
          .tiles = {.inner = tiling.ubFormer,
                    .outer = is_last ? tiling.ubLoopOfTailBlock : tiling.ubLoopOfFormerBlock,
                    .tail = is_last ? tiling.ubTailOfTailBlock : tiling.ubTailOfFormerBlock}};
}

Outline outline(int64_t elements, int64_t cores, const RunOfCore& run_of, const Pipeline& pipeline) {
  int64_t moved = 0;
  for (int64_t core = 0; core < cores; ++core) moved = saturating_add(moved, run_of(core).elements().size);
  // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the analyser loses one std::function inside another.
  const Division::RangeOfCore share_of = [run_of](int64_t core) { return run_of(core).elements(); };
  const int64_t tile = run_of(0).tiles.inner;
  const TileCopy copy{
      .element_bytes = static_cast<double>(element_size(pipeline.dtype)),
      .alignment = alignment_of(wrapping_multiply(tile | run_of(1).first, element_size(pipeline.dtype)))};
  const VectorLoop loop{.loads = std::vector(pipeline.reads_x ? 1 : 0, copy), .work = pipeline.work, .stores = {copy}};
  return {.divisions = {Division::along("main", {{"elements", elements, tile}}, 0, share_of)},
          .traffic = {.inputs = {pipeline.reads_x ? moved : 0}, .outputs = {moved}},
          .routine = std::make_shared<Routine>(Routine{.loops = {{.division = 0, .body = loop}}})};
}

Outline outline(const Graph& graph, VectorWork work, const FullTiling& tiling, const Plan& plan) {
  work.element_bytes = graph.widest;
  if (graph.widest > element_size(plan.dtype)) {
    work.simple += static_cast<double>(graph.inputs + graph.outputs);  // the casts
  }
  // The kernel does not read dim0, which an edit may have made smaller than the shares.
  const int64_t elements = std::max(tiling.dim0, tile_run(tiling, tiling.blockNum - 1).elements().end());
  return outline(elements, plan.block_dim, [=](int64_t core) { return tile_run(tiling, core); },
                 {.dtype = plan.dtype, .reads_x = graph.inputs > 0, .work = work});
}

}  // namespace tilecalc::elementwise
