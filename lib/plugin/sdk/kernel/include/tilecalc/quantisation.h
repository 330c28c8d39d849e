#ifndef TILECALC_KERNEL_QUANTISATION_H_
#define TILECALC_KERNEL_QUANTISATION_H_

// The high-level library's quantisation.

#include "elementwise.h"
#include "library_forms.h"

namespace AscendC {

/// The counts only make constants of the call's own arguments.
struct AscendQuantConfig {
  constexpr AscendQuantConfig(uint32_t count, uint32_t offsets, uint32_t scales, uint32_t scratch_bytes,
                              bool has_offset = false, int32_t axis = 1, RoundMode mode = RoundMode::CAST_RINT)
      : calcCount(count),
        offsetCount(offsets),
        scaleCount(scales),
        workLocalSize(scratch_bytes),
        hasOffset(has_offset),
        kDim(axis),
        roundMode(mode) {}
  constexpr AscendQuantConfig(bool has_offset, int32_t axis = 1, RoundMode mode = RoundMode::CAST_RINT)
      : AscendQuantConfig(0, 0, 0, 0, has_offset, axis, mode) {}

  uint32_t calcCount;
  uint32_t offsetCount;
  uint32_t scaleCount;
  uint32_t workLocalSize;
  bool hasOffset;
  int32_t kDim;
  RoundMode roundMode;
};

inline constexpr AscendQuantConfig ASCEND_QUANT_DEFAULT_CFG = false;

enum DeQuantMode { DEQUANT_WITH_SINGLE_ROW, DEQUANT_WITH_MULTI_ROW };

struct DequantParams {
  uint32_t m;
  uint32_t n;
  uint32_t calCount;
};

struct AntiQuantShapeInfo {
  uint32_t offsetHeight = 0;
  uint32_t offsetWidth = 0;
  uint32_t scaleHeight = 0;
  uint32_t scaleWidth = 0;
};

}  // namespace AscendC

namespace tilecalc_kernel {

/// Keeps the scratch tensor from passing as the scale, and the 950's parameters as a count.
template <class Scale, class... Counts>
using IfCounted =
    std::enable_if_t<!std::is_same_v<Scale, AscendC::LocalTensor<uint8_t>> && (!kIsTensor<Counts> && ...), int>;

/// `counts` are those of the scales and the offsets where these are tensors, and then that of the source; or none.
template <class T, class U, class Scale, class Offset, class... Counts>
void QuantiseByCounts(const AscendC::LocalTensor<T>& target, const AscendC::LocalTensor<U>& source,
                      const Scratch& scratch, const Scale& scale, const Offset& offset, Counts... counts) {
  const int64_t given[] = {source.GetSize(), Whole(counts)...};
  const int64_t count = given[sizeof...(counts)];
  int64_t columns = count;
  if constexpr (kIsTensor<Scale>) columns = sizeof...(counts) > 0 ? given[sizeof...(counts) > 0] : scale.GetSize();
  using Number = std::conditional_t<kIsTensor<Scale>, U, float>;
  Issue(Quantisation{"AscendQuant", std::is_same_v<T, int8_t> ? Quantisation::kQuantiseInHalf : Quantisation::kQuantise,
                     At(target), At(source), TermOf<Number>(scale), TermOf<Number>(offset),
                     Dense(columns > 0 ? count / columns : 0, columns), Sharing{0, 1}, scratch});
}

template <class T, class Scale>
void Dequantise(const AscendC::LocalTensor<T>& target, const AscendC::LocalTensor<int32_t>& source,
                const Scratch& scratch, const Scale& scale, const AscendC::DequantParams& shape, bool folds_row) {
  Matrix matrix = {shape.m, shape.calCount, shape.n};
  const int64_t count = shape.calCount;
  if (folds_row && shape.m == 1 && count > 0 && PaddedToBlocks<T>(count) == count && shape.n % count == 0) {
    matrix = Dense(shape.n / count, count);
  }
  Issue(Quantisation{"AscendDequant", Quantisation::kDequantise, At(target), At(source), TermOf<float>(scale), Term(),
                     matrix, Sharing{0, 1}, scratch});
}

/// The source has `depth` rows, or so many columns if it is transposed. Groups of those share a scale.
template <bool kIsTransposed, class T, class U, class Scale>
void AntiQuantise(const AscendC::LocalTensor<T>& target, const AscendC::LocalTensor<U>& source, const Scratch& scratch,
                  const Scale& scale, const Term& offset, int64_t depth, const AscendC::AntiQuantShapeInfo& info) {
  const int64_t width = depth > 0 ? source.GetSize() / depth : 0;
  int64_t groups = kIsTransposed ? info.scaleWidth : info.scaleHeight;
  if constexpr (kIsTensor<Scale>) {
    const AscendC::ShapeInfo shape = scale.GetShapeInfo();
    if (groups == 0 && shape.shapeDim == 2) groups = shape.shape[kIsTransposed ? 1 : 0];
    if (groups == 0 && width > 0) groups = scale.GetSize() / width;
  }
  const bool is_microscaled = kBitsOf<U> == 4 && !std::is_same_v<U, int4b_t>;
  const int64_t group = is_microscaled ? 32 : depth / (groups > 0 ? groups : 1);
  Issue(Quantisation{"AscendAntiQuant", Quantisation::kAntiQuantise, At(target), At(source), TermOf<T>(scale), offset,
                     kIsTransposed ? Dense(width, depth) : Dense(depth, width),
                     kIsTransposed ? Sharing{1, group} : Sharing{group, 1}, scratch});
}

}  // namespace tilecalc_kernel

// The first form is only for a call that names the source's type. If it deduced that, g++ 9 would find the two
// ambiguous.
#define TILECALC_QUANT(Name, tensor, ...)                                                                     \
  template <class T, bool kReusesSource = false, const AscendQuantConfig& kConfig = ASCEND_QUANT_DEFAULT_CFG, \
            class Scale, class Offset, class... Counts, tk::IfCounted<Scale, Counts...> = 0>                  \
  void Name(const LocalTensor<int8_t>& dst, const LocalTensor<std::remove_cv_t<T>>& src,                      \
            __VA_ARGS__ const Scale& scale, const Offset& offset, Counts... counts) {                         \
    tk::QuantiseByCounts(dst, src, tk::ScratchIn(tensor), scale, offset, counts...);                          \
  }                                                                                                           \
  template <class T, class U, bool kReusesSource = false, class Scale, class Offset, class... Counts,         \
            tk::IfCounted<Scale, Counts...> = 0>                                                              \
  void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, __VA_ARGS__ const Scale& scale,             \
            const Offset& offset, Counts... counts) {                                                         \
    tk::QuantiseByCounts(dst, src, tk::ScratchIn(tensor), scale, offset, counts...);                          \
  }

#define TILECALC_DEQUANT(Name, tensor, ...)                                                                         \
  template <class T, class U, DeQuantMode kMode = DEQUANT_WITH_SINGLE_ROW>                                          \
  void Name(const LocalTensor<T>& dst, const LocalTensor<int32_t>& src, const LocalTensor<U>& scale,                \
            __VA_ARGS__ DequantParams shape) {                                                                      \
    tk::Dequantise(dst, src, tk::ScratchIn(tensor), scale, shape, kMode == DEQUANT_WITH_SINGLE_ROW);                \
  }                                                                                                                 \
  template <class T, class U, DeQuantMode kMode = DEQUANT_WITH_SINGLE_ROW, tk::IfNumber<U> = 0>                     \
  void Name(const LocalTensor<T>& dst, const LocalTensor<int32_t>& src, U scale, __VA_ARGS__ DequantParams shape) { \
    tk::Dequantise(dst, src, tk::ScratchIn(tensor), scale, shape, kMode == DEQUANT_WITH_SINGLE_ROW);                \
  }                                                                                                                 \
  template <class T, class U, DeQuantMode kMode = DEQUANT_WITH_SINGLE_ROW>                                          \
  void Name(const LocalTensor<T>& dst, const LocalTensor<int32_t>& src, const LocalTensor<U>& scale,                \
            __VA_ARGS__ uint32_t count = UINT32_MAX) {                                                              \
    const uint32_t columns = scale.GetSize();                                                                       \
    const uint32_t rows = (::min(count, src.GetSize()) + columns - 1) / ::max(columns, 1U);                         \
    tk::Dequantise(dst, src, tk::ScratchIn(tensor), scale, {rows, columns, columns}, false);                        \
  }

#define TILECALC_ANTIQUANT(Name, tensor, ...)                                                                         \
  template <                                                                                                          \
      class U, class T, bool kIsTransposed, class Offset, class Scale,                                                \
      std::enable_if_t<tk::kIsTensor<Offset> == tk::kIsTensor<Scale> && !std::is_same_v<Scale, LocalTensor<uint8_t>>, \
                       int> = 0>                                                                                      \
  void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, const Offset& offset, const Scale& scale,           \
            __VA_ARGS__ uint32_t depth, const AntiQuantShapeInfo& info = {}) {                                        \
    tk::AntiQuantise<kIsTransposed>(dst, src, tk::ScratchIn(tensor), scale, tk::TermOf<T>(offset), depth, info);      \
  }                                                                                                                   \
  template <class U, class T, bool kIsTransposed, class Scale>                                                        \
  void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, const Scale& scale, __VA_ARGS__ uint32_t depth,     \
            const AntiQuantShapeInfo& info = {}) {                                                                    \
    tk::AntiQuantise<kIsTransposed>(dst, src, tk::ScratchIn(tensor), scale, {}, depth, info);                         \
  }

namespace AscendC {

TILECALC_BOTH_FORMS(TILECALC_QUANT, AscendQuant)
TILECALC_BOTH_FORMS(TILECALC_DEQUANT, AscendDequant)
TILECALC_BOTH_FORMS(TILECALC_ANTIQUANT, AscendAntiQuant)

}  // namespace AscendC

#endif
