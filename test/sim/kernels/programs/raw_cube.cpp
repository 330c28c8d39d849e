// A cube core multiplies with the raw instructions, and its two vector cores double a half of the result each. The
// argument names a fault to plant, and "@NAME" marks the line on which that is found.

#include <algorithm>
#include <string_view>

#include "kernel_operator.h"
#include "product.h"

using namespace AscendC;

constexpr int kM = 32;
constexpr int kN = 48;
constexpr int kK = 64;
constexpr int kSide = 16;
constexpr int kFractal = kSide * kSide;
constexpr uint16_t kDone = 3;

struct Job {
  uint8_t* a;
  uint8_t* b;
  uint8_t* bias;
  uint8_t* sums;
  uint8_t* c;
  const char* fault;

  bool Has(std::string_view name) const { return name == fault; }

  /// A buffer ends at the end of its memory, or 1 KiB later.
  uint32_t Place(std::string_view name, uint32_t memory, uint32_t bytes) const {
    return memory - bytes + (Has(name) ? 1024 : 0);
  }
};

template <HardEvent kEvent>
void Order(bool is_left_out) {
  if (is_left_out) return;
  SetFlag<kEvent>(EVENT_ID0);
  WaitFlag<kEvent>(EVENT_ID0);
}

constexpr bool kIs950 = __NPU_ARCH__ == 3510;

void LoadFactors(const LocalTensor<half>& a0, const LocalTensor<half>& a1, const LocalTensor<half>& b0,
                 const LocalTensor<half>& b1) {
  constexpr int kDown = kM / kSide;
  constexpr int kAcross = kN / kSide;
  constexpr int kDeep = kK / kSide;
  if (kIs950) {
    LoadData(a0, a1, LoadData2DParamsV2(0, 0, kDown, kDeep, kDown, kDown, false, 0));     // @950:l0a @950:unloaded
    LoadData(b0, b1, LoadData2DParamsV2(0, 0, kDeep, kAcross, kDeep, kAcross, true, 0));  // @950:l0b
    return;
  }
  for (int band = 0; band < kDown; ++band) {
    LoadData(a0[band * kDeep * kFractal], a1, LoadData2DParams(band, kDeep, kDown, 0, 0, false, 0));  // @l0a @unloaded
  }
  for (int band = 0; band < kDeep; ++band) {
    LoadData(b0[band * kAcross * kFractal], b1, LoadData2DParams(band, kAcross, kDeep, 0, 0, true, 0));  // @l0b
  }
}

void Multiply(const Job& job) {
  const LocalTensor<half> a1(TPosition::A1, 0, kM * kK);
  const LocalTensor<half> b1(TPosition::B1, job.Has("l1") ? 512 * 1024 : 8192, kK * kN);
  const LocalTensor<float> bias1(TPosition::C1, 4096, kN);
  const LocalTensor<half> a0(TPosition::A2, job.Place("l0a", 65536, kM * kK * 2), kM * kK);
  const LocalTensor<half> b0(TPosition::B2, job.Place("l0b", 65536, kK * kN * 2), kK * kN);
  const LocalTensor<float> bias0(TPosition::C2, job.Has("bias") ? 4096 : 0, kN);
  const LocalTensor<float> c0(TPosition::CO1, job.Place("l0c", kIs950 ? 262144 : 131072, kM * kN * 4), kM * kN);

  const Nd2NzParams of_a(1, job.Has("long") ? 4 * kM : kM, kK, 0, kK, kM, 1, 0);
  if (job.Has("lacking")) DataCopy<half, true>(a1, TensorAt<half>(job.a), of_a);
  DataCopy(a1, TensorAt<half>(job.a), of_a);                                     // @long
  DataCopy(b1, TensorAt<half>(job.b), Nd2NzParams(1, kK, kN, 0, kN, kK, 1, 0));  // @l1
  DataCopy(bias1, TensorAt<float>(job.bias), kN);
  Order<HardEvent::MTE2_MTE1>(job.Has("unloaded"));
  LoadFactors(a0, a1, b0, b1);
  DataCopy(bias0, bias1, DataCopyParams(1, kN * 4 / (kIs950 ? 32 : 64), 0, 0));  // @bias
  Order<HardEvent::MTE1_M>(job.Has("early_mmad"));
  const LocalTensor<half>& left = job.Has("memory") ? a1 : a0;
  const MmadParams params(kM, kN, job.Has("short") ? kK - kSide : kK, 0, true, false);
  Mmad(c0, left, b0, bias0, params);  // @l0c @early_mmad @memory
  Order<HardEvent::M_FIX>(job.Has("early_fixpipe"));
  FixpipeParamsV220 drain(kN, kM, kM, kN, true);
  drain.quantPre = job.Has("mode") ? DEQF16 : F322F16;
  Fixpipe(TensorAt<half>(job.sums), c0, drain);  // @early_fixpipe @mode
  if (!job.Has("no_set")) CrossCoreSetFlag<2, PIPE_FIX>(kDone);
}

void Double(const Job& job) {
  constexpr int kShare = kM * kN / 2;
  const int64_t first = GetSubBlockIdx() * kShare;
  const LocalTensor<half> values(TPosition::VECCALC, 0, kShare);
  if (!job.Has("no_wait")) CrossCoreWaitFlag(kDone);          // @no_set
  DataCopy(values, TensorAt<half>(job.sums)[first], kShare);  // @no_wait
  Order<HardEvent::MTE2_V>(false);
  Add(values, values, values, kShare);
  Order<HardEvent::V_MTE3>(false);
  DataCopy(TensorAt<half>(job.c)[first], values, kShare);
}

__global__ __aicore__ void multiply_and_double(Job job) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIC_1_2);
  if ASCEND_IS_AIC {
    Multiply(job);
  } else {
    Double(job);
  }
}

int main(int count, char** arguments) {
  const Product product(kM, kN, kK);
  const Job job{OnDevice<half>(product.a), OnDevice<half>(product.b), OnDevice<float>(product.bias),
                product.Room<half>(),      product.Room<half>(),      count > 1 ? arguments[1] : ""};
  ICPU_RUN_KF(multiply_and_double, 1, job);
  product.Judge<half>(job.c, [](int sum) { return 2 * std::max(sum, 0); });
}
