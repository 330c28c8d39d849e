#pragma once

#include <cstdint>
#include <variant>

#include "ops/batch_norm_grad/tiling/buffers.h"
#include "ops/batch_norm_grad/tiling/field_groups.h"
#include "ops/built_in.h"

// How `rar_recompute` and `infer` cut one channel's values into UB loads.
namespace tilecalc::batch_norm_grad {

/// By rows, a chunk is several rows and a run is the whole channel. By columns, each row is a run.
enum class ChunkMode : uint8_t { kByRows, kByColumns };

struct ChunkRowSums {
  static constexpr bool kInPlace = true;
  RowSum generalBinAddTilingData;  // of a chunk
  RowSum tailBinAddTilingData;     // of half a chunk
  TILECALC_FIELDS(generalBinAddTilingData, tailBinAddTilingData)
};

/// A run is `ubRDimLoopNum` chunks, a power of two, and `ubRDimTail` values that are folded onto the first chunks.
struct ChunkSizes {
  static constexpr bool kInPlace = true;
  int64_t ubRDimFactor, ubRDimFactorAlign, ubRDimLoopNum;
  int64_t ubRDimTail = 0, ubRDimTailFactor = 0, ubRDimTailFactorAlign = 0, ubRDimTailLoopNum = 0, ubRDimTailTail = 0,
          ubRDimTailTailFactor = 0, ubRDimTailTailFactorAlign = 0, ubRDimTailTailLoopNum = 0;
  TILECALC_FIELDS(ubRDimFactor, ubRDimFactorAlign, ubRDimLoopNum, ubRDimTail, ubRDimTailFactor, ubRDimTailFactorAlign,
                  ubRDimTailLoopNum, ubRDimTailTail, ubRDimTailTailFactor, ubRDimTailTailFactorAlign,
                  ubRDimTailTailLoopNum)
};

struct Chunks {
  ChunkMode mode;
  ChunkRowSums row_sums;
  ChunkSizes sizes;

  /// One chunk holds the channel.
  bool is_whole() const { return sizes.ubRDimTailFactor == 0; }

  /// A chunk's extents.
  View tile_in(const View& view) const {
    if (mode == ChunkMode::kByColumns) return {.rows = 1, .channels = 1, .columns = sizes.ubRDimFactor};
    return {.rows = sizes.ubRDimFactor / view.columns, .channels = 1, .columns = view.columns};
  }

  const char* remark() const {
    if (is_whole()) return "one chunk holds a whole channel";
    return mode == ChunkMode::kByRows ? "this key cuts a channel into chunks of whole rows"
                                      : "this key cuts each row into chunks, as two rows do not fit a buffer";
  }
};

std::variant<Chunks, Refusal> cut_into_chunks(const View& view, const Units& units, int64_t ub);

/// All that summing needs. A stage that goes on to dx adds the scale.
Buffers chunk_buffers(std::string_view stage, const Chunks& chunks, const Units& units);

void audit_chunk_budget(int64_t ub, Warnings& warnings);
void audit_chunk_sums(const Chunks& chunks, Warnings& warnings);

}  // namespace tilecalc::batch_norm_grad
