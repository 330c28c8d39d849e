// Tries a family of instructions against scalar models, and prints each trial that differs. If `is_faulty`, the models
// are spoilt, so that every trial must differ.

#include "../../probe_tiling.h"
#include "movement.h"
#include "reductions.h"

extern "C" __global__ __aicore__ void instructions(GM_ADDR /*x*/, GM_ADDR /*y*/, GM_ADDR workspace, GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(ProbeTiling);
  GET_TILING_DATA(plan, tiling);
  Bench bench(plan.seed, plan.is_faulty);
  TPipe pipe;
  TBuf<> regions;  // so that the library's scratch memory lies above them
  pipe.InitBuffer(regions, (kRegions + 2) * kRegionBytes);
  if (plan.Is("arithmetic")) {
    TryNumbers<half>(bench);
    TryNumbers<float>(bench);
    TryNumbers<int16_t>(bench);
    TryNumbers<int32_t>(bench);
    TryFloats<half>(bench);
    TryFloats<float>(bench);
    TryBits<int16_t>(bench);
    TryBits<uint32_t>(bench);
  }
  if (plan.Is("casts")) TryCasts(bench);
  if (plan.Is("reductions")) {
    TryReductions<half>(bench);
    TryReductions<float>(bench);
  }
  if (plan.Is("movement")) {
    TryMovement<int8_t>(bench, workspace);
    TryMovement<half>(bench, workspace);
    TryMovement<float>(bench, workspace);
    TryMovement<int32_t>(bench, workspace);
  }
  if (plan.Is("library")) {
    TryFunctions<half>(bench);
    TryFunctions<float>(bench);
    TryWholeFunctions(bench);
    for (int round = 0; round < kRounds; ++round) {
      TryMatrixReductions(bench);
      TryMatrices(bench);
    }
  }
  AscendC::printf("%d trials\n", bench.trials);
}
