#pragma once

#include <cstdint>

#include "ops/built_in.h"
#include "ops/round/problem.h"

namespace tilecalc::round_op {

/// The tensor's blocks are dealt out evenly, and the first `tailBlockNum` cores, the big ones, take one more.
struct BigSmallTiling {
  uint64_t smallCoreDataNum, bigCoreDataNum, finalBigTileNum, finalSmallTileNum, tileDataNum, smallTailDataNum,
      bigTailDataNum, tailBlockNum;
  int64_t decimals;  // the scale factor, despite its name
  TILECALC_FIELDS(smallCoreDataNum, bigCoreDataNum, finalBigTileNum, finalSmallTileNum, tileDataNum, smallTailDataNum,
                  bigTailDataNum, tailBlockNum, decimals)
};

extern const StrategyRow<Problem> kBigSmallCore;

}  // namespace tilecalc::round_op
