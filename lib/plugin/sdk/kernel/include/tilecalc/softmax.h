#ifndef TILECALC_KERNEL_SOFTMAX_H_
#define TILECALC_KERNEL_SOFTMAX_H_

// The high-level library's softmax family.

#include "library_forms.h"

namespace AscendC {

enum class SoftmaxMode { SOFTMAX_NORMAL, SOFTMAX_OUTPUT_WITHOUT_BRC };

struct SoftmaxConfig {
  bool isCheckTiling = true;
  uint32_t oriSrcM = 0;
  uint32_t oriSrcK = 0;
  SoftmaxMode mode = SoftmaxMode::SOFTMAX_NORMAL;
};

inline constexpr SoftmaxConfig SOFTMAX_DEFAULT_CFG = {};

struct SoftMaxShapeInfo {
  uint32_t srcM = 0;
  uint32_t srcK = 0;
  uint32_t oriSrcM = 0;
  uint32_t oriSrcK = 0;
};

struct SoftMaxParams {
  uint32_t srcM = 0;
  uint32_t srcK = 0;
  uint32_t oriSrcM = 0;
  uint32_t oriSrcK = 0;
  uint32_t loopCnt = 1;
  uint32_t splitMeanCnt = 8;
  float alpha = 0.9375F;
};

}  // namespace AscendC

namespace tilecalc_kernel {

/// The shape is that of the call's own parameter, or else of the source's `ShapeInfo`, or else of the tiling.
template <class T, class Tiling, class Shape>
Matrix SoftmaxRows(const AscendC::LocalTensor<T>& source, const Tiling& tiling, const Shape& shape, bool is_nz) {
  if (shape.srcM != 0 && shape.srcK != 0) return {shape.srcM, shape.oriSrcK, shape.srcK, is_nz};
  const AscendC::ShapeInfo info = source.GetShapeInfo();
  if (AscendC::GetShapeSize(info) == 0) return {tiling.srcM, tiling.srcK, tiling.srcK, is_nz};
  const uint32_t pitch = info.shape[info.shapeDim - 1];
  const uint32_t columns = info.originalShapeDim > 0 ? info.originalShape[info.originalShapeDim - 1] : pitch;
  return {AscendC::GetShapeSize(info) / pitch, columns, pitch, is_nz};
}

template <class T, class Tiling, class Shape>
Softmax SoftmaxOf(const char* name, Softmax::Form form, const AscendC::LocalTensor<T>& target,
                  const AscendC::LocalTensor<T>& source, const Scratch& scratch, const Tiling& tiling,
                  const Shape& shape, bool is_nz, const RowStatistics& results,
                  const AscendC::SoftmaxConfig& config = {}) {
  const bool fills_blocks = config.mode == AscendC::SoftmaxMode::SOFTMAX_NORMAL;
  return {name,         form,    At(target), At(source), SoftmaxRows(source, tiling, shape, is_nz),
          fills_blocks, scratch, results};
}

inline void IssueSoftmax(Softmax call, bool updates, const RowStatistics& earlier, const Operand& corrections = {},
                         const Operand& own_maxima = {}) {
  if (updates) {
    call.earlier = earlier;
    call.corrections = corrections;
    call.own_maxima = own_maxima;
  }
  Issue(call);
}

/// Stands for a `SoftMaxTiling`, which only a tree of --with declares.
struct SoftmaxTiling {
  template <class Tiling, class = decltype(Tiling::srcSize)>
  constexpr operator Tiling() const {
    Tiling tiling{};
    tiling.srcM = srcM;
    tiling.srcK = srcK;
    tiling.srcSize = srcM * srcK;
    return tiling;
  }

  uint32_t srcM;
  uint32_t srcK;
};

}  // namespace tilecalc_kernel

#define TILECALC_SOFTMAX_TILING class Tiling, class = decltype(Tiling::srcM)
#define TILECALC_SOFTMAX_OPTIONS                                              \
  bool kReusesSource = false, bool kIsBasicBlock = false, bool kIsNz = false, \
       const SoftmaxConfig &kConfig = SOFTMAX_DEFAULT_CFG, TILECALC_SOFTMAX_TILING

#define TILECALC_SOFTMAX(Name, tensor, ...)                                                                          \
  template <class T, TILECALC_SOFTMAX_OPTIONS, class U>                                                              \
  void Name(const LocalTensor<T>& dst, const LocalTensor<U>& sums, const LocalTensor<U>& maxima,                     \
            const LocalTensor<T>& src, __VA_ARGS__ const Tiling& tiling, const SoftMaxShapeInfo& shape = {}) {       \
    tk::Issue(tk::SoftmaxOf(#Name, tk::Softmax::kPlain, dst, src, tk::ScratchIn(tensor), tiling, shape, kIsNz,       \
                            {tk::At(sums), tk::At(maxima)}, kConfig));                                               \
  }                                                                                                                  \
  template <class T, bool kReusesSource = false, bool kIsBasicBlock = false,                                         \
            const SoftmaxConfig& kConfig = SOFTMAX_DEFAULT_CFG, TILECALC_SOFTMAX_TILING>                             \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, __VA_ARGS__ const Tiling& tiling,                  \
            const SoftMaxShapeInfo& shape = {}) {                                                                    \
    tk::Issue(tk::SoftmaxOf(#Name, tk::Softmax::kPlain, dst, src, tk::ScratchIn(tensor), tiling, shape, false, {})); \
  }

#define TILECALC_LOG_SOFTMAX(Name, tensor, ...)                                                                \
  template <class T, bool kReusesSource = false, bool kIsNz = false, TILECALC_SOFTMAX_TILING>                  \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& sums, const LocalTensor<T>& maxima,               \
            const LocalTensor<T>& src, __VA_ARGS__ const Tiling& tiling, const SoftMaxShapeInfo& shape = {}) { \
    tk::Issue(tk::SoftmaxOf(#Name, tk::Softmax::kLog, dst, src, tk::ScratchIn(tensor), tiling, shape, kIsNz,   \
                            {tk::At(sums), tk::At(maxima)}));                                                  \
  }

#define TILECALC_SIMPLE_SOFTMAX(Name, tensor, ...)                                                                   \
  template <class T, TILECALC_SOFTMAX_OPTIONS, class U>                                                              \
  void Name(const LocalTensor<T>& dst, const LocalTensor<U>& sums, const LocalTensor<U>& maxima,                     \
            const LocalTensor<T>& src, __VA_ARGS__ const Tiling& tiling, const SoftMaxShapeInfo& shape = {}) {       \
    tk::IssueSoftmax(                                                                                                \
        tk::SoftmaxOf(#Name, tk::Softmax::kSimple, dst, src, tk::ScratchIn(tensor), tiling, shape, kIsNz, {}), true, \
        {tk::At(sums), tk::At(maxima)});                                                                             \
  }

#define TILECALC_FLASH_TENSORS                                                                                        \
  const LocalTensor<U>&sums, const LocalTensor<U>&maxima, const LocalTensor<T>&src, const LocalTensor<V>&corrections, \
      const LocalTensor<U>&earlier_sums, const LocalTensor<U>&earlier_maxima

#define TILECALC_SOFTMAX_FLASH(Name, tensor, ...)                                                                      \
  template <class T, bool kReusesSource = false, bool kIsBasicBlock = false, TILECALC_SOFTMAX_TILING, class U,         \
            class V>                                                                                                   \
  void Name(const LocalTensor<T>& dst, TILECALC_FLASH_TENSORS, __VA_ARGS__ const Tiling& tiling, bool updates = false, \
            const SoftMaxShapeInfo& shape = {}) {                                                                      \
    tk::IssueSoftmax(tk::SoftmaxOf(#Name, tk::Softmax::kFlash, dst, src, tk::ScratchIn(tensor), tiling, shape, false,  \
                                   {tk::At(sums), tk::At(maxima)}),                                                    \
                     updates, {tk::At(earlier_sums), tk::At(earlier_maxima)}, tk::At(corrections));                    \
  }

// The form with the rows' own maxima does nothing unless each row has a single value.
#define TILECALC_SOFTMAX_FLASH_2(Name, tensor, ...)                                                              \
  template <class T, bool kUpdates = false, TILECALC_SOFTMAX_OPTIONS, class U, class V>                          \
  void Name(const LocalTensor<T>& dst, TILECALC_FLASH_TENSORS, __VA_ARGS__ const Tiling& tiling,                 \
            const SoftMaxShapeInfo& shape = {}) {                                                                \
    tk::IssueSoftmax(tk::SoftmaxOf(#Name, tk::Softmax::kFlashV2, dst, src, tk::ScratchIn(tensor), tiling, shape, \
                                   kIsNz, {tk::At(sums), tk::At(maxima)}, kConfig),                              \
                     kUpdates, {tk::At(earlier_sums), tk::At(earlier_maxima)}, tk::At(corrections));             \
  }                                                                                                              \
  template <class T, bool kUpdates = false, TILECALC_SOFTMAX_OPTIONS, class U, class V>                          \
  void Name(const LocalTensor<T>& dst, const LocalTensor<U>& own_maxima, TILECALC_FLASH_TENSORS,                 \
            __VA_ARGS__ const Tiling& tiling, const SoftMaxShapeInfo& shape = {}) {                              \
    if (kConfig.mode == SoftmaxMode::SOFTMAX_NORMAL) return;                                                     \
    tk::IssueSoftmax(tk::SoftmaxOf(#Name, tk::Softmax::kFlashV2, dst, src, tk::ScratchIn(tensor), tiling, shape, \
                                   false, {tk::At(sums), tk::At(maxima)}, kConfig),                              \
                     kUpdates, {tk::At(earlier_sums), tk::At(earlier_maxima)}, tk::At(corrections),              \
                     tk::At(own_maxima));                                                                        \
  }

#define TILECALC_SOFTMAX_FLASH_3(Name, tensor, ...)                                                                 \
  template <class T, class U, bool kUpdates = false, TILECALC_SOFTMAX_OPTIONS>                                      \
  void Name(const LocalTensor<T>& dst, const LocalTensor<U>& means, const LocalTensor<U>& sums,                     \
            const LocalTensor<U>& maxima, const LocalTensor<T>& src, const LocalTensor<T>& corrections,             \
            const LocalTensor<U>& earlier_means, const LocalTensor<U>& earlier_sums,                                \
            const LocalTensor<U>& earlier_maxima, __VA_ARGS__ const Tiling& tiling, const SoftMaxParams& params) {  \
    tk::Softmax call = tk::SoftmaxOf(#Name, tk::Softmax::kFlashV3, dst, src, tk::ScratchIn(tensor), tiling, params, \
                                     false, {tk::At(sums), tk::At(maxima), tk::At(means)});                         \
    call.call_number = params.loopCnt;                                                                              \
    call.alpha = params.alpha;                                                                                      \
    tk::IssueSoftmax(call, kUpdates, {tk::At(earlier_sums), tk::At(earlier_maxima), tk::At(earlier_means)},         \
                     tk::At(corrections));                                                                          \
  }

#define TILECALC_SOFTMAX_GRAD(Name, tensor, ...)                                                                 \
  template <class T, bool kReusesSource = false, bool kIsNz = false, TILECALC_SOFTMAX_TILING>                    \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& grad, const LocalTensor<T>& src,                    \
            __VA_ARGS__ const Tiling& tiling, bool is_front = false, const SoftMaxShapeInfo& shape = {}) {       \
    tk::Issue(tk::SoftmaxGradient{#Name, tk::At(dst), tk::At(grad), tk::At(src),                                 \
                                  tk::SoftmaxRows(src, tiling, shape, kIsNz), is_front, tk::ScratchIn(tensor)}); \
  }                                                                                                              \
  template <class T, bool kIsBasicBlock = false, bool kIsNz = false, TILECALC_SOFTMAX_TILING>                    \
  void Name##Front(const LocalTensor<T>& dst, const LocalTensor<T>& grad, const LocalTensor<T>& src,             \
                   __VA_ARGS__ const Tiling& tiling, const SoftMaxShapeInfo& shape = {}) {                       \
    tk::Issue(tk::SoftmaxGradient{#Name "Front", tk::At(dst), tk::At(grad), tk::At(src),                         \
                                  tk::SoftmaxRows(src, tiling, shape, kIsNz), true, tk::ScratchIn(tensor)});     \
  }

namespace AscendC {

TILECALC_BOTH_FORMS(TILECALC_SOFTMAX, SoftMax)
TILECALC_BOTH_FORMS(TILECALC_LOG_SOFTMAX, LogSoftMax)
TILECALC_BOTH_FORMS(TILECALC_SIMPLE_SOFTMAX, SimpleSoftMax)
TILECALC_BOTH_FORMS(TILECALC_SOFTMAX_FLASH, SoftmaxFlash)
TILECALC_BOTH_FORMS(TILECALC_SOFTMAX_FLASH_2, SoftmaxFlashV2)
TILECALC_BOTH_FORMS(TILECALC_SOFTMAX_FLASH_3, SoftmaxFlashV3)
TILECALC_BOTH_FORMS(TILECALC_SOFTMAX_GRAD, SoftmaxGrad)

template <class T, class U, bool kIsNz = false, uint8_t kStepMode = 0, class Number>
bool AdjustSoftMaxRes(const LocalTensor<T>& result, const LocalTensor<U>& maxima, uint32_t bits, Number value,
                      const SoftMaxShapeInfo& shape) {
  const tk::Matrix matrix = {shape.srcM, shape.srcK, shape.srcK, kIsNz};
  return tk::Issue(
      tk::SoftmaxAdjustment{tk::At(result), tk::At(maxima), matrix, kStepMode == 0, bits, tk::ScalarOf<T>(value)});
}

/// The kernel's own form of the tiling function. It sets the fields of the shape alone.
template <class... Options>
constexpr tk::SoftmaxTiling SoftMaxFlashV2TilingFunc(const SoftMaxShapeInfo& shape, tk::Whole /*source_size*/,
                                                     tk::Whole /*statistic_size*/, tk::Whole /*scratch_bytes*/,
                                                     Options... /*options*/) {
  return {shape.srcM, shape.srcK};
}

}  // namespace AscendC

#endif
