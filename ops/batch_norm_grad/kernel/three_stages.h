#pragma once

#include <cstdint>

#include "ops/batch_norm_grad/kernel/cache_tree.h"

// The kernel of the strategies that spread each channel's values over the cores. Every core writes its partial sums to
// its row of the workspace; core 0 merges the rows into row 0; and every core computes its part of dx from that.
namespace tilecalc::batch_norm_grad {

/// Each grid starts where core 0's would.
struct CoreWork {
  Grid sum_tiles;
  Fold fold;
  Grid dx_tiles;
};

struct ThreeStages {
  Recipe recipe;
  int64_t cores;
  int64_t row_step = 0;  // from one core's corner to the next one's
  int64_t column_step = 0;
  CoreWork full;
  CoreWork last;
  Split sum_channels, merge_channels, dx_channels;
  int64_t pitch;            // floats from one row of the workspace to the next
  int64_t dgamma_offset;    // floats; dβ's rows start at 0
  int64_t stale_up_to = 0;  // a piece of so few channels gets no dx
};

/// Asks for the barriers, and for a row of `pitch` floats for each core's dβ and dγ, with `spare_bytes` besides.
Plan three_stage_plan(uint64_t key, TilingData data, int64_t cores, int64_t pitch, const Platform& platform,
                      int64_t spare_bytes = 0);

/// Each takes the number of floats in a buffer for the channels' values.
Stage merge_stage(const Units& units, int64_t channels, int64_t cores);
Stage dx_stage(const Units& units, int64_t channels, int64_t tile_elements);

/// The stages are "sums", and those two.
void run_three_stages(Launch& launch, const ThreeStages& tiling);
Outline outline_three_stages(const ThreeStages& tiling, Dtype dtype);

}  // namespace tilecalc::batch_norm_grad
