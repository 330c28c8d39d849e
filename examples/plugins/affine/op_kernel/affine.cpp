#include "affine_tiling.h"
#include "kernel_operator.h"

using namespace AscendC;

extern "C" __global__ __aicore__ void affine(GM_ADDR x, GM_ADDR y, GM_ADDR /*workspace*/, GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(AffineTiling);
  GET_TILING_DATA(plan, tiling);
  GlobalTensor<DTYPE_X> source;
  GlobalTensor<DTYPE_X> target;
  source.SetGlobalBuffer(reinterpret_cast<__gm__ DTYPE_X*>(x));
  target.SetGlobalBuffer(reinterpret_cast<__gm__ DTYPE_X*>(y));

  TPipe pipe;
  TQue<TPosition::VECIN, 1> inputs;
  TQue<TPosition::VECOUT, 1> outputs;
  pipe.InitBuffer(inputs, 2, plan.elementsOfTile * sizeof(DTYPE_X));
  pipe.InitBuffer(outputs, 2, plan.elementsOfTile * sizeof(DTYPE_X));

  const int64_t begin = GetBlockIdx() * plan.elementsOfCore;
  const int64_t end = min(begin + plan.elementsOfCore, plan.elements);
  for (int64_t first = begin; first < end; first += plan.elementsOfTile) {
    const int64_t count = min(plan.elementsOfTile, end - first);
    const DataCopyExtParams row(1, count * sizeof(DTYPE_X), 0, 0, 0);

    LocalTensor<DTYPE_X> values = inputs.AllocTensor<DTYPE_X>();
    DataCopyPad(values, source[first], row, {});
    inputs.EnQue(values);

    values = inputs.DeQue<DTYPE_X>();
    LocalTensor<DTYPE_X> results = outputs.AllocTensor<DTYPE_X>();
    Muls(results, values, static_cast<DTYPE_X>(plan.scale), count);
    PipeBarrier<PIPE_V>();
    Adds(results, results, static_cast<DTYPE_X>(plan.shift), count);
    inputs.FreeTensor(values);
    outputs.EnQue(results);

    results = outputs.DeQue<DTYPE_X>();
    DataCopyPad(target[first], results, row);
    outputs.FreeTensor(results);
  }
}
