#include "kernel_operator.h"
#include "plain_add_tiling.h"

#ifndef BUFFER_NUM
#define BUFFER_NUM 1
#endif

using namespace AscendC;

extern "C" __global__ __aicore__ void plain_add(GM_ADDR x, GM_ADDR y, GM_ADDR z, GM_ADDR /*workspace*/,
                                                GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(PlainAddTiling);
  GET_TILING_DATA(plan, tiling);
  GlobalTensor<half> left;
  GlobalTensor<half> right;
  GlobalTensor<half> target;
  left.SetGlobalBuffer(reinterpret_cast<__gm__ half*>(x));
  right.SetGlobalBuffer(reinterpret_cast<__gm__ half*>(y));
  target.SetGlobalBuffer(reinterpret_cast<__gm__ half*>(z));

  TPipe pipe;
  TQue<TPosition::VECIN, 1> pairs;
  TQue<TPosition::VECOUT, 1> sums;
  pipe.InitBuffer(pairs, BUFFER_NUM, 2 * plan.tileLength * sizeof(half));
  pipe.InitBuffer(sums, BUFFER_NUM, plan.tileLength * sizeof(half));

  const int64_t begin = GetBlockIdx() * plan.elementsOfCore;
  const int64_t end = min(begin + plan.elementsOfCore, plan.elements);
  for (int64_t first = begin; first < end; first += plan.tileLength) {
    const int64_t count = min(plan.tileLength, end - first);
    const DataCopyExtParams row(1, count * sizeof(half), 0, 0, 0);

    LocalTensor<half> pair = pairs.AllocTensor<half>();
    DataCopyPad(pair, left[first], row, {});
    DataCopyPad(pair[plan.tileLength], right[first], row, {});
    pairs.EnQue(pair);

    pair = pairs.DeQue<half>();
    LocalTensor<half> sum = sums.AllocTensor<half>();
    Add(sum, pair, pair[plan.tileLength], count);
    pairs.FreeTensor(pair);
    sums.EnQue(sum);

    sum = sums.DeQue<half>();
    DataCopyPad(target[first], sum, row);
    sums.FreeTensor(sum);
  }
}
