// Each trial copies 40 elements from x to y through a register. If `is_faulty`, it has one fault, on the line that
// names the trial after an at sign. Otherwise it comes as near to that fault as a right kernel can.

#include "../../probe_tiling.h"
#include "kernel_operator.h"

using namespace AscendC;

namespace {

constexpr uint32_t kCount = 40;

float* Place(const LocalTensor<float>& tensor) {
  return reinterpret_cast<float*>(tensor.GetPhyAddr());  // NOLINT(performance-no-int-to-ptr)
}

Reg::MaskReg Leading(uint32_t count) { return Reg::UpdateMask<float>(count); }

__simt_vf__ void Threads(float* values) { values[threadIdx.x] = 0; }

// clang-format off
__simd_vf__ void Transfer(const ProbeTiling& plan, float* source, float* target) {
  const auto fault = [&](const char* trial) { return plan.is_faulty && plan.Is(trial) ? 1U : 0U; };
  Reg::RegTensor<float> values;
  Reg::RegTensor<float> again;
  Reg::UnalignReg carried;
  Reg::LoadAlign(values, source + fault("misaligned"));  // @misaligned @race
  Reg::StoreAlign(target, values, Leading(kCount + fault("overrun")));  // @overrun
  if (fault("barrier") == 0) Reg::LocalMemBar<Reg::MemType::VEC_STORE, Reg::MemType::VEC_LOAD>();
  Reg::LoadAlign(again, target);  // @barrier
  if (fault("unprimed") == 0) Reg::LoadUnAlignPre(carried, source + 1);
  Reg::LoadUnAlign(again, carried, source + 1);  // @unprimed
  Reg::LoadAlign(again, source + (fault("far") * 65536L));  // @far
  if (fault("type") != 0) {
    Reg::RegTensor<int32_t> whole;
    Reg::Exp(whole, whole, Leading(1));  // @type
  }
  if (plan.Is("masked")) {
    Reg::LoadAlign(again, source + kCount);  // @masked
    Reg::Add(again, again, values, Leading(fault("masked")));
  }
  if (plan.Is("padding")) {
    Reg::LoadAlign(again, source + 80);  // @padding
    Reg::Select(values, again, values, Leading(fault("padding")));
    Reg::StoreAlign(target, values, Leading(kCount));
  }
}
// clang-format on

}  // namespace

extern "C" __global__ __aicore__ void faults950(GM_ADDR input, GM_ADDR output, GM_ADDR /*workspace*/, GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(ProbeTiling);
  GET_TILING_DATA(plan, tiling);
  GlobalTensor<float> x;
  GlobalTensor<float> y;
  x.SetGlobalBuffer(reinterpret_cast<float*>(input));
  y.SetGlobalBuffer(reinterpret_cast<float*>(output));
  TPipe pipe;
  TBuf<> buffers[5];
  for (TBuf<>& buffer : buffers) pipe.InitBuffer(buffer, kCount * sizeof(float));
  const auto source = buffers[0].Get<float>();
  const auto target = buffers[3].Get<float>();
  DataCopy(source, x, kCount);
  SetFlag<HardEvent::MTE2_V>(EVENT_ID0);
  const bool races = plan.is_faulty && plan.Is("race");
  if (!races) WaitFlag<HardEvent::MTE2_V>(EVENT_ID0);
  // The loads reach into this buffer while it is being filled.
  DataCopy(buffers[1].Get<float>(), x, kCount);
  if (plan.Is("threads")) asc_vf_call<Threads>(dim3(kCount), Place(source));
  asc_vf_call<Transfer>(plan, Place(source), Place(target));
  if (races) WaitFlag<HardEvent::MTE2_V>(EVENT_ID0);
  Adds(target, target, 0.0F, kCount);
  SetFlag<HardEvent::V_MTE3>(EVENT_ID0);
  WaitFlag<HardEvent::V_MTE3>(EVENT_ID0);
  DataCopy(y, target, kCount);
}
