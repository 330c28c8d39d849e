#pragma once

#include <cstdint>

#include "ops/cube/tiling/tiling.h"
#include "ops/deformable_conv2d/problem.h"

namespace tilecalc::deformable_conv2d {

inline constexpr uint64_t kKey = 1;

inline constexpr int64_t kVectorCoresOfBlock = 2;

/// The most samples that a core computes at once.
inline constexpr int64_t kMostSamples = 1024;

/// Whatever the platform's block_size.
inline int64_t elements_of_block(Dtype dtype) { return kCannBlockSize / element_size(dtype); }

struct Tiling {
  int64_t n, inC, inH, inW, outC, outH, outW, kH, kW;
  int64_t padTop, padLeft, strideH, strideW, dilationH, dilationW, deformableGroups, groups;
  uint8_t hasBias;
  int64_t slideSizeW, groupLen, singleVecNum, tailVecNum;
  cube::CubeTiling mmTilingData;
  TILECALC_FIELDS(n, inC, inH, inW, outC, outH, outW, kH, kW, padTop, padLeft, strideH, strideW, dilationH, dilationW,
                  deformableGroups, groups, hasBias, slideSizeW, groupLen, singleVecNum, tailVecNum, mmTilingData)

  Shares row_shares() const { return {.big_count = tailVecNum, .big = singleVecNum + 1, .small = singleVecNum}; }
};

/// With few channels, all the samples of several columns are computed as one vector. 0 if they are not.
int64_t packed_columns(const Tiling& tiling, Dtype dtype);

Attempt attempt(const Problem& problem, const Platform& platform);
void audit(const Case& request, const Plan& plan, Warnings& warnings);
void rules(FieldCheck& check);
Stages stages(const Plan& plan);

}  // namespace tilecalc::deformable_conv2d
