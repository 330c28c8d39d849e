#pragma once

#include <cstdint>
#include <variant>

#include "ops/built_in.h"
#include "ops/cube/problem.h"

namespace tilecalc::cube {

/// CANN's `TCubeTiling`. The defaults are what it holds for one core and no batch.
struct CubeTiling {
  int32_t usedCoreNum = 1;
  int32_t M{}, N{}, Ka{}, Kb{}, singleCoreM{}, singleCoreN{}, singleCoreK{};
  int32_t baseM{}, baseN{}, baseK{}, depthA1{}, depthB1{}, stepM{}, stepN{};
  int32_t isBias{}, transLength{}, iterateOrder{}, shareMode{}, shareL1Size{}, shareL0CSize{}, shareUbSize{};
  int32_t batchM = 1, batchN = 1, singleBatchM = 1, singleBatchN = 1;
  int32_t stepKa{}, stepKb{}, depthAL1CacheUB{}, depthBL1CacheUB{};
  int32_t dbL0A = 2, dbL0B = 2, dbL0C = 1;
  int32_t ALayoutInfoB{}, ALayoutInfoS{}, ALayoutInfoN{}, ALayoutInfoG{}, ALayoutInfoD{};
  int32_t BLayoutInfoB{}, BLayoutInfoS{}, BLayoutInfoN{}, BLayoutInfoG{}, BLayoutInfoD{};
  int32_t CLayoutInfoB{}, CLayoutInfoS1{}, CLayoutInfoN{}, CLayoutInfoG{}, CLayoutInfoS2{};
  int32_t BatchNum{}, mxTypePara{};
  TILECALC_FIELDS(usedCoreNum, M, N, Ka, Kb, singleCoreM, singleCoreN, singleCoreK, baseM, baseN, baseK, depthA1,
                  depthB1, stepM, stepN, isBias, transLength, iterateOrder, shareMode, shareL1Size, shareL0CSize,
                  shareUbSize, batchM, batchN, singleBatchM, singleBatchN, stepKa, stepKb, depthAL1CacheUB,
                  depthBL1CacheUB, dbL0A, dbL0B, dbL0C, ALayoutInfoB, ALayoutInfoS, ALayoutInfoN, ALayoutInfoG,
                  ALayoutInfoD, BLayoutInfoB, BLayoutInfoS, BLayoutInfoN, BLayoutInfoG, BLayoutInfoD, CLayoutInfoB,
                  CLayoutInfoS1, CLayoutInfoN, CLayoutInfoG, CLayoutInfoS2, BatchNum, mxTypePara)
};

/// The search of CANN's `MatmulApiTiling`. Each extent is from 1 to 2³¹ − 1. It warns if a cost wraps on the way.
std::variant<CubeTiling, Refusal> tile(const Problem& problem, Warnings& warnings);

/// The buffers of the cube core, in every memory.
std::vector<Buffer> buffers_of(const CubeTiling& tiling, const Operands& operands);

}  // namespace tilecalc::cube
