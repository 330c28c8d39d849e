#pragma once

#include <cstdint>
#include <variant>

#include "lib/tiling/cube/search.h"
#include "ops/built_in.h"
#include "ops/cube/problem.h"

namespace tilecalc::cube {

struct CubeTiling : search::Fields {
  TILECALC_FIELDS(usedCoreNum, M, N, Ka, Kb, singleCoreM, singleCoreN, singleCoreK, baseM, baseN, baseK, depthA1,
                  depthB1, stepM, stepN, isBias, transLength, iterateOrder, shareMode, shareL1Size, shareL0CSize,
                  shareUbSize, batchM, batchN, singleBatchM, singleBatchN, stepKa, stepKb, depthAL1CacheUB,
                  depthBL1CacheUB, dbL0A, dbL0B, dbL0C, ALayoutInfoB, ALayoutInfoS, ALayoutInfoN, ALayoutInfoG,
                  ALayoutInfoD, BLayoutInfoB, BLayoutInfoS, BLayoutInfoN, BLayoutInfoG, BLayoutInfoD, CLayoutInfoB,
                  CLayoutInfoS1, CLayoutInfoN, CLayoutInfoG, CLayoutInfoS2, BatchNum, mxTypePara)
};

/// For one core, with the operands in global memory and every other setting at its default.
/// Each extent is from 1 to 2³¹ − 1.
search::Request request_for(const Problem& problem);

/// Warns if a cost wraps on the way.
std::variant<CubeTiling, Refusal> tile(const search::Request& request, Warnings& warnings);

/// The buffers of the cube core, in every memory.
std::vector<Buffer> buffers_of(const CubeTiling& tiling, const Operands& operands);

}  // namespace tilecalc::cube
