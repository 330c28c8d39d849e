#ifndef TILECALC_KERNEL_QUANTISATION_POLICIES_H_
#define TILECALC_KERNEL_QUANTISATION_POLICIES_H_

// The 950's forms of quantisation, in which a policy says which elements share a scale.

#include "quantisation.h"

#if __NPU_ARCH__ == 3510

namespace AscendC {

enum class QuantizePolicy : int32_t { PER_TENSOR, PER_CHANNEL, PER_TOKEN, PER_GROUP };
using DequantizePolicy = QuantizePolicy;
using AntiQuantizePolicy = QuantizePolicy;
using AscendQuantPolicy = QuantizePolicy;
using AscendDeQuantPolicy = QuantizePolicy;
using AscendAntiQuantPolicy = QuantizePolicy;

struct QuantizeConfig {
  QuantizePolicy policy;
  bool hasOffset;
  RoundMode roundMode = RoundMode::CAST_RINT;
  int32_t kDim = 1;
};

struct DequantizeConfig {
  QuantizePolicy policy;
  bool hasOffset = false;
  int32_t kDim = 1;
};

using AntiQuantizeConfig = DequantizeConfig;

struct AscendDeQuantConfig {
  bool hasOffset;
  int32_t kDim = 1;
};

struct AscendAntiQuantConfig {
  bool hasOffset;
  bool isTranspose;
  int32_t kDim = 1;
};

struct QuantizeParams {
  uint32_t m;
  uint32_t n;
  uint32_t groupSize = 0;
};

using DequantizeParams = QuantizeParams;
using AntiQuantizeParams = QuantizeParams;

struct AscendQuantParam {
  uint32_t m;
  uint32_t n;
  uint32_t calCount;
  uint32_t groupSize = 0;
};

using AscendDeQuantParam = AscendQuantParam;
using AscendAntiQuantParam = AscendQuantParam;

}  // namespace AscendC

namespace tilecalc_kernel {

/// No form takes scratch memory on this chip.
template <class T, class U, class Scale, class Offset>
void QuantiseBy(const char* name, Quantisation::Way way, const AscendC::QuantizeConfig& config,
                const AscendC::LocalTensor<T>& target, const AscendC::LocalTensor<U>& source, const Scale& scale,
                const Offset& offset, const AscendC::QuantizeParams& shape) {
  const int64_t group = shape.groupSize > 0 ? int64_t{shape.groupSize} : -1;  // the engine refuses the second
  const Sharing of_policy[] = {{0, 0}, {0, 1}, {1, 0}, config.kDim == 0 ? Sharing{group, 1} : Sharing{1, group}};
  Issue(Quantisation{name, way, At(target), At(source), TermOf<float>(scale),
                     config.hasOffset ? TermOf<float>(offset) : Term(), Dense(shape.m, shape.n),
                     of_policy[static_cast<int32_t>(config.policy)], Scratch(),
                     static_cast<Rounding>(config.roundMode)});
}

inline AscendC::QuantizeParams ShapeOf(const AscendC::AscendQuantParam& para) {
  return {para.n > 0 ? para.calCount / para.n : 0, para.n, para.groupSize};
}

}  // namespace tilecalc_kernel

#define TILECALC_QUANTIZE(Name, tensor, ...)                                                                          \
  template <const QuantizeConfig& kConfig, class T, class U, class Scale, class Offset>                               \
  void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, __VA_ARGS__ const Scale& scale,                     \
            const Offset& offset, const QuantizeParams& shape) {                                                      \
    tk::QuantiseBy(#Name, tk::Quantisation::kQuantise, kConfig, dst, src, scale, offset, shape);                      \
  }                                                                                                                   \
  template <class T, class U, class Scale, bool kReusesSource = false, const AscendQuantConfig & kConfig,             \
            const QuantizePolicy & kPolicy, class Offset>                                                             \
  void AscendQuant(const LocalTensor<T>& dst, const LocalTensor<U>& src, __VA_ARGS__ const LocalTensor<Scale>& scale, \
                   const Offset& offset, const AscendQuantParam& para) {                                              \
    tk::QuantiseBy("AscendQuant", tk::Quantisation::kQuantise,                                                        \
                   {kPolicy, kConfig.hasOffset, kConfig.roundMode, kConfig.kDim}, dst, src, scale, offset,            \
                   tk::ShapeOf(para));                                                                                \
  }

/// `axis` is that of the groups in the older form, as an expression in `kConfig`.
#define TILECALC_UNQUANTIZE(Name, OlderName, OlderConfig, way, axis, tensor, ...)                                      \
  template <const DequantizeConfig& kConfig, class T, class U, class Scale, class Offset>                              \
  void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, const Scale& scale, const Offset& offset,            \
            __VA_ARGS__ const QuantizeParams& shape) {                                                                 \
    tk::QuantiseBy(#Name, tk::Quantisation::way, {kConfig.policy, kConfig.hasOffset, {}, kConfig.kDim}, dst, src,      \
                   scale, offset, shape);                                                                              \
  }                                                                                                                    \
  template <class T, class U, class Scale, const OlderConfig& kConfig, const QuantizePolicy& kPolicy>                  \
  void OlderName(const LocalTensor<T>& dst, const LocalTensor<U>& src, const LocalTensor<Scale>& scale,                \
                 const LocalTensor<Scale>& offset, __VA_ARGS__ const AscendQuantParam& para) {                         \
    tk::QuantiseBy(#OlderName, tk::Quantisation::way, {kPolicy, kConfig.hasOffset, {}, axis}, dst, src, scale, offset, \
                   tk::ShapeOf(para));                                                                                 \
  }

namespace AscendC {

TILECALC_BOTH_FORMS(TILECALC_QUANTIZE, Quantize)
TILECALC_BOTH_FORMS(TILECALC_UNQUANTIZE, Dequantize, AscendDequant, AscendDeQuantConfig, kDequantise, kConfig.kDim)
TILECALC_BOTH_FORMS(TILECALC_UNQUANTIZE, AntiQuantize, AscendAntiQuant, AscendAntiQuantConfig, kAntiQuantise,
                    kConfig.isTranspose ? 1 - kConfig.kDim : kConfig.kDim)

}  // namespace AscendC

#endif
#endif
