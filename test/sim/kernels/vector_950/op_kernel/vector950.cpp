// Tries the 950's instructions against scalar models, and prints each trial that differs. If `is_faulty`, the models
// are spoilt, so that every trial must differ.

#include "../../probe_tiling.h"
#include "basic_calls.h"
#include "calculation.h"
#include "transfers.h"

namespace {

void TryCalculation(Bench& bench) {
  TryArithmetic<float>(bench);
  TryArithmetic<half>(bench);
  TryArithmetic<int16_t>(bench);
  TryArithmetic<uint64_t>(bench);
  TryArithmetic<int64_t, Reg::RegTraitNumTwo>(bench);
  TryCarries(bench);
  TryCasts(bench);
  TryReductions<half>(bench);
  TryReductions<int32_t>(bench);
}

void TryTransfers(Bench& bench) {
  TryDistributions(bench);
  TryUnaligned<uint8_t>(bench);
  TryUnaligned<int32_t>(bench);
  TryUnaligned<int64_t, Reg::RegTraitNumTwo>(bench);
  TryIndices<uint16_t, uint16_t>(bench);
  TryIndices<int64_t, uint32_t>(bench);
  TrySqueeze(bench);
  TryShuffles(bench);
  TryMasks(bench);
}

}  // namespace

extern "C" __global__ __aicore__ void vector950(GM_ADDR /*x*/, GM_ADDR /*y*/, GM_ADDR workspace, GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(ProbeTiling);
  GET_TILING_DATA(plan, tiling);
  Bench bench(plan.seed, plan.is_faulty);
  for (int round = 0; round < 5; ++round) {
    TryCalculation(bench);
    TryTransfers(bench);
    TryTensors<uint8_t>(bench);
    TryTensors<bfloat16_t>(bench);
    TryTensors<int64_t>(bench);
    TryComplexNumbers(bench);
    TryCopies(bench, workspace);
  }
  AscendC::printf("%d trials\n", bench.trials);
}
