#ifndef TILECALC_CUBE_TILING_H_
#define TILECALC_CUBE_TILING_H_

// Host code and kernels both see this file, so it includes nothing else of tilecalc's.

#include <cstdint>

namespace AscendC::tiling {

/// The tiling of a matrix product, as a kernel reads it.
struct TCubeTiling {
  int32_t usedCoreNum{};
  int32_t M{}, N{}, Ka{}, Kb{};
  int32_t singleCoreM{}, singleCoreN{}, singleCoreK{};
  int32_t baseM{}, baseN{}, baseK{};
  int32_t depthA1{}, depthB1{}, stepM{}, stepN{};
  int32_t isBias{}, transLength{}, iterateOrder{};
  int32_t shareMode{}, shareL1Size{}, shareL0CSize{}, shareUbSize{};
  int32_t batchM{}, batchN{}, singleBatchM{}, singleBatchN{};
  int32_t stepKa{}, stepKb{}, depthAL1CacheUB{}, depthBL1CacheUB{};
  int32_t dbL0A{}, dbL0B{}, dbL0C{};
  int32_t ALayoutInfoB{}, ALayoutInfoS{}, ALayoutInfoN{}, ALayoutInfoG{}, ALayoutInfoD{};
  int32_t BLayoutInfoB{}, BLayoutInfoS{}, BLayoutInfoN{}, BLayoutInfoG{}, BLayoutInfoD{};
  int32_t CLayoutInfoB{}, CLayoutInfoS1{}, CLayoutInfoN{}, CLayoutInfoG{}, CLayoutInfoS2{};
  int32_t BatchNum{}, mxTypePara{};
};

static_assert(sizeof(TCubeTiling) == 200);

}  // namespace AscendC::tiling

#endif
