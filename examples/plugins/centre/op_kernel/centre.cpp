#include "centre_tiling.h"
#include "kernel_operator.h"

using namespace AscendC;

extern "C" __global__ __aicore__ void centre(GM_ADDR x, GM_ADDR y, GM_ADDR /*workspace*/, GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(CentreTiling);
  GET_TILING_DATA(plan, tiling);
  GlobalTensor<float> source;
  GlobalTensor<float> target;
  source.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(x));
  target.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(y));

  TPipe pipe;
  TQue<TPosition::VECIN, 1> inputs;
  TQue<TPosition::VECOUT, 1> outputs;
  TBuf<TPosition::VECCALC> sums;
  pipe.InitBuffer(inputs, 1, plan.columns * sizeof(float));
  pipe.InitBuffer(outputs, 1, plan.columns * sizeof(float));
  pipe.InitBuffer(sums, 4096);

  const DataCopyExtParams wholeRow(1, plan.columns * sizeof(float), 0, 0, 0);
  for (int64_t row = GetBlockIdx(); row < plan.rows; row += GetBlockNum()) {
    LocalTensor<float> values = inputs.AllocTensor<float>();
    DataCopyPad(values, source[row * plan.columns], wholeRow, {});
    inputs.EnQue(values);

    values = inputs.DeQue<float>();
    const LocalTensor<float> sum = sums.Get<float>();
    ReduceSum(sum, values, sum[8], plan.columns);
    LocalTensor<float> results = outputs.AllocTensor<float>();
    Adds(results, values, -sum.GetValue(0) / static_cast<float>(plan.columns), plan.columns);
    inputs.FreeTensor(values);
    outputs.EnQue(results);

    results = outputs.DeQue<float>();
    DataCopyPad(target[row * plan.columns], results, wholeRow);
    outputs.FreeTensor(results);
  }
}
