// Tries the high-level library against scalar models, and prints each trial that differs. If `is_faulty`, the models
// are spoilt, so that every trial must differ.

#include "../../probe_tiling.h"
#include "of_950.h"
#include "statistics.h"

extern "C" __global__ __aicore__ void library(GM_ADDR /*x*/, GM_ADDR /*y*/, GM_ADDR workspace, GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(ProbeTiling);
  GET_TILING_DATA(plan, tiling);
  Bench bench(plan.seed, plan.is_faulty);
  TPipe pipe;
  TBuf<> regions;  // so that the library's scratch memory lies above them
  pipe.InitBuffer(regions, (kRegions + 2) * kRegionBytes);
  for (int round = 0; round < 4; ++round) {
    TryStatistics(bench);
    TryArrangements(bench);
    TrySlicedCopies(bench, workspace);
#if __NPU_ARCH__ == 3510
    TryThe950(bench);
#endif
  }
  AscendC::printf("%d trials\n", bench.trials);
}
