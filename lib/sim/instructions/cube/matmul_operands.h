#pragma once

#include "lib/sim/instructions/cube/sums.h"
#include "lib/sim/interface/matmul.h"

// Where the Matmul object finds its operands, and puts its result.
namespace tilecalc::sim {

/// Says which matrices of a batch are meant. Strides count elements, and 0 is the usual one.
struct BatchIndex {
  int64_t a = 0;
  int64_t b = 0;
  int64_t c = 0;
  int64_t stride_a = 0;
  int64_t stride_b = 0;
};

/// Adds these terms of one tile. Without `continues`, the sums start from the bias.
void compute_tile(Core& core, const MatmulState& state, Window tile, Range terms, const BatchIndex& batch,
                  bool continues, Plain& sums);

/// Returns the elements from the start of a batch of results to one of its matrices.
int64_t result_offset(const MatmulState& state, int64_t matrix);

/// Stores a tile at its place in the result, or if `is_sequential`, by itself at the target's start.
void store_tile(Core& core, const MatmulState& state, Window tile, const Plain& sums, const Place& target,
                bool is_sequential);

}  // namespace tilecalc::sim
