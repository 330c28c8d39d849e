#pragma once

#include <cstdint>

#include "lib/model/tiling_data.h"
#include "lib/tiling/split.h"
#include "ops/batch_norm_grad/problem.h"

// The arithmetic that recurs in the strategies.
namespace tilecalc::batch_norm_grad {

struct Units {
  Units(Dtype dtype, int64_t block_size)
      : element(element_size(dtype)),
        block(block_size),
        per_block(block / element),
        floats_per_block(block / kFloatBytes),
        per_vector(256 / element) {}

  bool widens() const { return element < kFloatBytes; }

  int64_t element;  // bytes, of dy
  int64_t block;    // bytes
  int64_t per_block;
  int64_t floats_per_block;
  int64_t per_vector;  // whatever the platform's vector_length
};

int64_t bit_count(int64_t value);
int64_t power_of_two_up_to(int64_t value);

/// 0 for 1.
int64_t power_of_two_below(int64_t value);

/// How many things of `cost` fit what is left of `bytes`. CANN subtracts unsigned, so a shortfall gives a vast budget.
int64_t wrapping_budget(int64_t bytes, int64_t set_aside, int64_t cost);

/// `Split::by_size`, and for a size of 0 what CANN's division gives.
Split cut(int64_t extent, int64_t size);

struct TileShape {
  int64_t rows;
  int64_t columns;  // a whole number of units
  int64_t copies;   // how many such tiles the budget holds
};

/// Spends a positive budget of units on columns first, and on rows next.
TileShape fit_tile(int64_t budget, int64_t unit, int64_t rows, int64_t columns);

/// Despite the names, the `tailBlockNum` cores with a channel more come first.
struct ChannelShares {
  static constexpr bool kInPlace = true;
  int64_t blockNum, tailBlockNum, formerBlockDim, tailBlockDim;
  TILECALC_FIELDS(blockNum, tailBlockNum, formerBlockDim, tailBlockDim)

  Range of_core(int64_t core) const;
};

/// Deals out the channels evenly, at least `least` to a core if there are as many.
ChannelShares share_channels(int64_t channels, int64_t cores, int64_t least = 1);

struct BaseTiling {
  int64_t r1Dim, aDim, r0Dim, rAlign;
  ChannelShares shares;
  TILECALC_FIELDS(r1Dim, aDim, r0Dim, rAlign, shares)

  View view() const { return {.rows = r1Dim, .channels = aDim, .columns = r0Dim}; }
};

BaseTiling base_tiling(const View& view, const ChannelShares& shares, int64_t row_pitch = 0);

/// The device sums a row by laying what lies beyond a power of two over its start, and then by vectors of 64 lanes.
struct RowSum {
  int64_t binaryAddQuotient, binaryAddk, binaryAddLastNum;
  TILECALC_FIELDS(binaryAddQuotient, binaryAddk, binaryAddLastNum)

  int64_t longest_row() const;
  int64_t scratch_bytes(int64_t block) const;
};

RowSum row_sum_over(int64_t power_of_two);

/// Drives the cache tree: blocks from `basic` on are partners of the first ones, which leaves a power of two to add in
/// pairs. With a `basic` of 0 there is one block.
struct Fold {
  int64_t basic;
  int64_t partners;
  int64_t caches;
  int64_t result;  // the cache that ends with the total
};

Fold fold_blocks(int64_t blocks);

}  // namespace tilecalc::batch_norm_grad
