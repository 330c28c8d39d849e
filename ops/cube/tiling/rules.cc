#include "ops/cube/tiling/rules.h"

#include <algorithm>

namespace tilecalc::cube {

void check_product(FieldCheck& check, const CubeTiling& tiling) {
  check.positive({tiling.usedCoreNum, tiling.M,           tiling.N,           tiling.Ka,    tiling.Kb,
                  tiling.singleCoreM, tiling.singleCoreN, tiling.singleCoreK, tiling.baseM, tiling.baseN,
                  tiling.baseK,       tiling.depthA1,     tiling.depthB1,     tiling.stepM, tiling.stepN,
                  tiling.stepKa,      tiling.stepKb,      tiling.dbL0A,       tiling.dbL0B, tiling.dbL0C});
  check.whole_fractals({tiling.baseM, tiling.baseN}, kFractalRows);
  check.whole_fractals({tiling.baseK}, fractal_depth(check.plan().dtype));
  check.unchanged(&tiling.M, &tiling.Kb);
  check.unchanged(&tiling.singleCoreK, &tiling.singleCoreK);
  check.unchanged(&tiling.isBias, &tiling.isBias);
  check.unchanged(&tiling.BatchNum, &tiling.BatchNum);
  if (tiling.BatchNum > 0) check.unchanged(&tiling.ALayoutInfoB, &tiling.BatchNum);

  const int64_t rows =
      std::max({tiling.M, tiling.singleCoreM, tiling.baseM, tiling.ALayoutInfoS, tiling.CLayoutInfoS1});
  const int64_t columns =
      std::max({tiling.N, tiling.singleCoreN, tiling.baseN, tiling.BLayoutInfoS, tiling.CLayoutInfoS2});
  const int64_t depth =
      std::max({tiling.Ka, tiling.Kb, tiling.singleCoreK, tiling.baseK, tiling.ALayoutInfoD, tiling.BLayoutInfoD});
  check.fits({tiling.BatchNum, rows, columns});
  check.fits({tiling.BatchNum, std::max(rows, columns), depth});
}

}  // namespace tilecalc::cube
