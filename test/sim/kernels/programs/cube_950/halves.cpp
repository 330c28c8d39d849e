// The 950's Fixpipe scales each column to a byte, and gives each vector core one half of the columns. A half is one
// fractal of 32 columns and one of 16. Every sum is 16, and the scales turn that into the column's number from 1.

#include <cstdio>
#include <cstring>
#include <vector>

#include "acl/acl.h"
#include "kernel_operator.h"

using namespace AscendC;

constexpr int kSide = 16;
constexpr int kColumns = 96;
constexpr int kWideFractal = kSide * 32;
constexpr int kShare = kSide * kColumns / 2;
constexpr uint16_t kDone = 3;

void Multiply(const GlobalTensor<uint64_t>& scales) {
  constexpr int kAcross = kColumns / kSide;
  const LocalTensor<half> ones(TPosition::A1, 0, kSide * kColumns);
  const LocalTensor<uint64_t> scales1(TPosition::A1, 4096, kColumns);
  const LocalTensor<half> a0(TPosition::A2, 0, kSide * kSide);
  const LocalTensor<half> b0(TPosition::B2, 0, kSide * kColumns);
  const LocalTensor<float> c0(TPosition::CO1, 0, kSide * kColumns);
  Fill(ones, InitConstValueParams<half>(1, kColumns, 0, static_cast<half>(1.0F)));
  DataCopy(scales1, scales, kColumns);
  PipeBarrier<PIPE_ALL>();
  LoadData(a0, ones, LoadData2DParamsV2(0, 0, 1, 1, 1, 1, false, 0));
  LoadData(b0, ones, LoadData2DParamsV2(0, 0, kAcross, 1, kAcross, kAcross, false, 0));
  PipeBarrier<PIPE_ALL>();
  Mmad(c0, a0, b0, MmadParams(kSide, kColumns, kSide, 0, false, true));
  PipeBarrier<PIPE_ALL>();
  FixpipeParamsArch3510<CO2Layout::NZ> drain(kColumns, kSide, kSide, kWideFractal);
  drain.quantPre = VQF322B8_PRE;
  drain.dualDstCtl = 2;
  Fixpipe<int8_t, float, CFG_NZ>(LocalTensor<int8_t>(TPosition::VECCALC, 0, kShare), c0, scales1, drain);
  CrossCoreSetFlag<2, PIPE_FIX>(kDone);
}

__global__ __aicore__ void scale_and_share(uint8_t* scales, uint8_t* result) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIC_1_2);
  if ASCEND_IS_AIC {
    GlobalTensor<uint64_t> source;
    source.SetGlobalBuffer(reinterpret_cast<uint64_t*>(scales));
    Multiply(source);
  } else {
    GlobalTensor<int8_t> target;
    target.SetGlobalBuffer(reinterpret_cast<int8_t*>(result));
    CrossCoreWaitFlag(kDone);
    DataCopy(target[GetSubBlockIdx() * kShare], LocalTensor<int8_t>(TPosition::VECCALC, 0, kShare), kShare);
  }
}

int main() {
  std::vector<uint64_t> scale_bits(kColumns);
  for (int column = 0; column < kColumns; ++column) {
    const float scale = static_cast<float>(column + 1) / kSide;
    std::memcpy(&scale_bits[column], &scale, sizeof scale);
  }
  std::vector<int8_t> values(size_t{2} * kShare);
  constexpr size_t kScaleBytes = kColumns * sizeof(uint64_t);
  void* scales = nullptr;
  void* result = nullptr;
  aclrtMalloc(&scales, kScaleBytes, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMalloc(&result, values.size(), ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemcpy(scales, kScaleBytes, scale_bits.data(), kScaleBytes, ACL_MEMCPY_HOST_TO_DEVICE);
  ICPU_RUN_KF(scale_and_share, 1, static_cast<uint8_t*>(scales), static_cast<uint8_t*>(result));
  aclrtMemcpy(values.data(), values.size(), result, values.size(), ACL_MEMCPY_DEVICE_TO_HOST);
  bool is_right = true;
  for (int index = 0; index < 2 * kShare; ++index) {
    const int within = index % kShare;
    const int column = (index / kShare * kColumns / 2) + (within < kWideFractal ? within % 32 : 32 + (within % kSide));
    is_right = is_right && values[index] == column + 1;
  }
  std::puts(is_right ? "right" : "wrong");
}
