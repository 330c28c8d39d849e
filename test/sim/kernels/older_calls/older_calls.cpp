// A product of 16 x 16 matrices, in the manner of published kernels: older names, and tensors placed by hand.

// clang-format off
#define __aicore__ [aicore]
// clang-format on

#include <string_view>

#include "../programs/product.h"
#include "kernel_event.h"
#include "lib/matrix/matmul/tiling.h"

using namespace AscendC;

constexpr uint32_t kSide = 16;
constexpr uint32_t kCount = kSide * kSide;

static_assert(CeilDiv(33U, 16) == 3 && CeilAlign(33U, 16) == 48 && Align(33, 16) == 48 && Align(33, 0) == 0);
static_assert(CeilAlign(65537U, 16) == 16 && CeilAlign(65537, 16) == 65552, "only two types are cut to 16 bits");

enum Form { kRight, kNoWait, kOldFixpipe, kEnhancedCopy };

template <class T>
__aicore__ inline LocalTensor<T> Placed(TPosition position, uint32_t offset) {
  LocalTensor<T> tensor;
  tensor.InitBuffer(offset, kCount);
  tensor.address_.logicPos = static_cast<uint8_t>(position);
  return tensor;
}

template <class T>
__aicore__ inline void Multiply(GM_ADDR a, GM_ADDR b, GM_ADDR c, Form form) {
  const auto near_a = Placed<T>(TPosition::A1, 0);
  const auto left = Placed<T>(TPosition::A2, 0);
  const auto right = Placed<T>(TPosition::B2, 0);
  const auto sums = Placed<float>(TPosition::CO1, 0);
  LocalTensor<T> near_b;
  near_b.SetAddr(Placed<T>(TPosition::B1, 512).address_);
  DataCopy(near_a, TensorAt<T>(a), kCount);
  DataCopy(near_b, TensorAt<T>(b), kCount);
  PipeBarrier<PIPE_ALL>();

  static constexpr IsResetLoad3dConfig kKeepsMap = {false, true};
  const uint8_t padding[4] = {};
  Load3DSetFMatrixCal(1, kSide, padding);
  LoadData3DParamsV2<T> unfolding;
  unfolding.channelSize = unfolding.kExtension = unfolding.mExtension = kSide;
  unfolding.strideW = unfolding.strideH = unfolding.filterW = unfolding.filterH = 1;
  unfolding.dilationFilterW = unfolding.dilationFilterH = 1;
  LoadData<T, kKeepsMap>(left, near_a, unfolding);
  LoadData(right, near_b, LoadData2DParams(0, 1, 1, 0, 0, true, 0));
  PipeBarrier<PIPE_ALL>();
  Mmad(sums, left, right, MmadParams(kSide, kSide, kSide, 0, false, true));
  PipeBarrier<PIPE_ALL>();

  if (form == kOldFixpipe) Fixpipe(TensorAt<float>(c), sums, FixpipeParams<float>());
  if (form == kEnhancedCopy) DataCopy(near_a, near_b, DataCopyParams(), DataCopyEnhancedParams());
  Fixpipe(TensorAt<float>(c), sums, FixpipeParamsV220(kSide, kSide, kSide, kSide, false));
}

__global__ __aicore__ void Kernel(GM_ADDR a, GM_ADDR b, GM_ADDR sums, GM_ADDR c, Form form) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIC_1_1);
  PRELOAD(1);
  if ASCEND_IS_AIC {
    Multiply<half>(a, b, sums, form);
    NotifyEvent<PIPE_FIX>(3);
  } else {
    if (form != kNoWait) WaitEvent(3);
    const auto passing = Placed<float>(TPosition::VECIN, 0);
    DataCopy(passing, TensorAt<float>(sums), kCount);
    PipeBarrier<PIPE_ALL>();
    DataCopy(TensorAt<float>(c), passing, uint64_t{1} << (63 - clz(kCount + 1)));
  }
}

int main(int count, char** arguments) {
  const std::string_view name = count > 1 ? arguments[1] : "";
  Form form = name == "no_wait" ? kNoWait : kRight;
  if (name == "fixpipe") form = kOldFixpipe;
  if (name == "copy") form = kEnhancedCopy;

  const Product product(kSide, kSide, kSide);
  const std::vector<int> zeros(kCount);
  uint8_t* c = OnDevice<float>(zeros);
  Kernel<<<1, nullptr, nullptr>>>(OnDevice<half>(product.a), OnDevice<half>(product.b), OnDevice<float>(zeros), c,
                                  form);
  float got[kCount];
  aclrtMemcpy(got, sizeof got, c, sizeof got, ACL_MEMCPY_DEVICE_TO_HOST);
  int wrong = 0;
  for (uint32_t at = 0; at < kCount; ++at) {
    int sum = 0;
    for (uint32_t k = 0; k < kSide; ++k) sum += product.a[at / kSide * kSide + k] * product.b[k * kSide + at % kSide];
    wrong += got[at] != sum;
  }
  std::printf("%d elements are wrong\n", wrong);
}
