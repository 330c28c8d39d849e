#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <variant>

#include "lib/base/message.h"
#include "lib/model/routine.h"
#include "ops/built_in.h"

// The tiling that Ascend950 operators share when they see their tensors as one flat run of elements.
namespace tilecalc::elementwise {

/// What an operator's compute graph needs of UB. Every slot holds one tile in the graph's widest type.
struct Graph {
  int64_t widest;     // bytes of an element
  int64_t narrowest;  // a comparison mask counts as one byte
  int64_t inputs;     // slots, double-buffered
  int64_t outputs;    // slots, double-buffered
  int64_t scratch;    // slots

  int64_t slots() const { return (kDoubleBuffer * (inputs + outputs)) + scratch; }
};

/// A "former" block is the share of any core but the last.
struct FullTiling {
  int64_t dim0;
  int32_t coreNum, ubFormer;
  int64_t blockFormer, blockNum, ubLoopOfFormerBlock, ubLoopOfTailBlock, ubTailOfFormerBlock, ubTailOfTailBlock,
      elemNum;
  uint64_t scheMode;
  TILECALC_FIELDS(dim0, coreNum, ubFormer, blockFormer, blockNum, ubLoopOfFormerBlock, ubLoopOfTailBlock,
                  ubTailOfFormerBlock, ubTailOfTailBlock, elemNum, scheMode)
};

/// The kernel derives the other figures by `divide`.
struct CompactTiling {
  int64_t dim0;
  int32_t coreNum, ubFormer;
  std::array<uint8_t, 16> scalarData;
  TILECALC_FIELDS(dim0, coreNum, ubFormer, scalarData)
};

/// One core's consecutive tiles, from element `first` on.
struct TileRun {
  int64_t first = 0;
  Split tiles{};

  Range elements() const { return {.begin = first, .size = tiles.outer > 0 ? tiles.extent() : 0}; }
};

using RunOfCore = std::function<TileRun(int64_t core)>;

TileRun tile_run(const FullTiling& tiling, int64_t core);

std::variant<FullTiling, Refusal> tile(int64_t elements, const Graph& graph, const Platform& platform);

/// Shares the elements out among at most `cores` cores, in tiles. All three numbers are positive.
FullTiling divide(int64_t elements, int32_t cores, int32_t tile_elements);

Stages stages(const Graph& graph, int64_t tile_elements);

/// What a kernel does with each tile.
struct Pipeline {
  Dtype dtype;
  bool reads_x;
  VectorWork work;
};

/// Of a kernel that takes each core's run from x to y, or only to y.
Outline outline(int64_t elements, int64_t cores, const RunOfCore& run_of, const Pipeline& pipeline);
Outline outline(const Graph& graph, VectorWork work, const FullTiling& tiling, const Plan& plan);

/// What no tiling of a flat run can take: no elements, or no core to give them to.
inline std::optional<Message> nothing_to_tile(const Shape& shape, const Platform& platform) {
  if (shape.elements() == 0) return Message("x has shape {}, and may not be empty", shape);
  if (platform.vector_cores == 0) return Message("vector_cores is 0, and the operator needs at least 1");
  return std::nullopt;
}

}  // namespace tilecalc::elementwise
