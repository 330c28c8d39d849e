#pragma once

#include "lib/tiling/field_check.h"
#include "ops/batch_norm_grad/kernel/three_stages.h"
#include "ops/batch_norm_grad/strategies/inference.h"
#include "ops/batch_norm_grad/tiling/channel_blocks.h"
#include "ops/batch_norm_grad/tiling/chunks.h"

// The rules for an edited plan that recur in the strategies. Each needs fields that have passed `FieldCheck::counts`.
// A group of fields that is passed by reference must lie in the struct that the check has located.
namespace tilecalc::batch_norm_grad {

/// Compares the struct's extents with the case's, and returns the case's.
View check_view(FieldCheck& check, FieldCheck::Number rows, FieldCheck::Number channels, FieldCheck::Number columns);

/// A buffer that is laid out for `pitch` values must hold `values`.
void check_pitch(FieldCheck& check, int64_t values, int64_t pitch);

void check_shares(FieldCheck& check, const ChannelShares& shares, const View& view);
void check_blocks(FieldCheck& check, const ChannelBlocks& blocks, const View& view);
void check_chunks(FieldCheck& check, const ChunkSizes& sizes, ChunkMode mode, const View& view);
void check_sum_tiles(FieldCheck& check, const Grid& tiles, const Fold& fold, int64_t rows, int64_t columns);
void check_inference(FieldCheck& check, const View& view, const TileShares& shares, const DxTiles& tiles,
                     const EnableFlags& flags);
void check_three_stages(FieldCheck& check, const ThreeStages& tiling);

}  // namespace tilecalc::batch_norm_grad
