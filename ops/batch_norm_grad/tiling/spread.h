#pragma once

#include <cstdint>
#include <variant>

#include "ops/batch_norm_grad/tiling/field_groups.h"
#include "ops/built_in.h"

// The tiling of both `rar_split_core` strategies, before each puts it under its own field names.
namespace tilecalc::batch_norm_grad {

enum class SpreadAxis : uint8_t { kRows, kColumns };

struct ChannelPieces {
  static constexpr bool kInPlace = true;
  int64_t aInner, aInnerAligned, aOuter, aTail;
  TILECALC_FIELDS(aInner, aInnerAligned, aOuter, aTail)

  Split split() const { return {.inner = aInner, .outer = aOuter, .tail = aTail}; }
};

struct MergePieces {
  static constexpr bool kInPlace = true;
  int64_t aInner, aOuter, aTail;
  TILECALC_FIELDS(aInner, aOuter, aTail)

  Split split() const { return {.inner = aInner, .outer = aOuter, .tail = aTail}; }
};

struct SpreadFolds {
  static constexpr bool kInPlace = true;
  int64_t binAddBasicBlockLoop, binAddMainFoldCount, binAddCacheBufferCount, binAddResultCacheID,
      lastCoreBinAddBasicBlockLoop, lastCoreBinAddMainFoldCount, lastCoreBinAddResultCacheID;
  TILECALC_FIELDS(binAddBasicBlockLoop, binAddMainFoldCount, binAddCacheBufferCount, binAddResultCacheID,
                  lastCoreBinAddBasicBlockLoop, lastCoreBinAddMainFoldCount, lastCoreBinAddResultCacheID)

  Fold of_core(bool is_last) const;
};

/// How one stage cuts a core's share.
struct SpreadCuts {
  Split rows;
  Split columns;
  Split last;  // the last core's cut of the axis that is spread
};

struct Spread {
  Split cores;
  SpreadCuts sum_tiles;
  SpreadCuts dx_tiles;
  ChannelPieces sum_channels;
  MergePieces merge_channels;
  ChannelPieces dx_channels;
  SpreadFolds folds;
};

/// Declines if a stage's smallest tile does not fit.
std::variant<Spread, Refusal> spread_over_cores(SpreadAxis axis, const Problem& problem, const Platform& platform);

void audit_spread(const ChannelPieces& sum_channels, const ChannelPieces& dx_channels, const Platform& platform,
                  Warnings& warnings);

}  // namespace tilecalc::batch_norm_grad
