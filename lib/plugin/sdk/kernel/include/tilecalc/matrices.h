#ifndef TILECALC_KERNEL_MATRICES_H_
#define TILECALC_KERNEL_MATRICES_H_

// The high-level library's calls on matrices. Each has a form with a `sharedTmpBuffer`, and most have one without.
// Of a call's tiling struct, only the shape is read.

#include "tensors.h"

namespace AscendC {

struct SumParams {
  uint32_t outter = 1;
  uint32_t inner = 0;
  uint32_t n = 0;
};

using MeanParams = SumParams;

namespace Pattern::Reduce {
struct AR {};
struct RA {};
}  // namespace Pattern::Reduce

struct CumSumConfig {
  bool isLastAxis = true;
  bool isReuseSource = false;
  bool outputLastRow = false;
};

inline constexpr CumSumConfig defaultCumSumConfig = {true, false, true};

struct CumSumInfo {
  uint32_t outter = 0;
  uint32_t inner = 0;
};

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

struct SelectWithBytesMaskShapeInfo {
  uint32_t firstAxis = 0;
  uint32_t srcLastAxis = 0;
  uint32_t maskLastAxis = 0;
};

}  // namespace AscendC

namespace tilecalc_kernel {

/// Makes the scratch memory of either form of a call.
inline Scratch ScratchIn() { return {}; }

template <class T, class Pattern>
void ReduceMatrix(const char* name, Fold fold, bool spoils_source, const Operand& target, const Operand& source,
                  const uint32_t* shape, bool is_padded, const Scratch& scratch) {
  constexpr int64_t kOfBlock = AscendC::ONE_BLK_SIZE / sizeof(T);
  const int64_t pitch = is_padded ? (shape[1] + kOfBlock - 1) / kOfBlock * kOfBlock : shape[1];
  Issue(MatrixReduction{name,
                        fold,
                        std::is_same_v<Pattern, AscendC::Pattern::Reduce::AR>,
                        spoils_source,
                        target,
                        source,
                        {shape[0], shape[1], pitch},
                        scratch});
}

template <int32_t kRank>
Matrix MatrixOf(const uint32_t* shape) {
  static_assert(kRank == 1 || kRank == 2, "this chip broadcasts one or two dimensions");
  return {kRank == 2 ? shape[0] : 1, shape[kRank - 1], shape[kRank - 1]};
}

template <class Tiling>
void IssueSoftmax(const Operand& target, const Operand& sums, const Operand& maxima, const Operand& source,
                  const Scratch& scratch, const Tiling& tiling, const AscendC::SoftMaxShapeInfo& shape,
                  const AscendC::SoftmaxConfig& config, bool is_nz) {
  if (is_nz) Refuse("SoftMax in the format NZ");
  Matrix matrix = {shape.srcM, shape.oriSrcK, shape.srcK};
  if (shape.srcM == 0 || shape.srcK == 0) matrix = {tiling.srcM, tiling.srcK, tiling.srcK};
  Issue(Softmax{target, sums, maxima, source, matrix, config.mode == AscendC::SoftmaxMode::SOFTMAX_NORMAL, scratch});
}

template <class Tiling>
Matrix NormalisedShape(const Tiling& tiling) {
  return {int64_t{tiling.bLength} * tiling.sLength, tiling.originalHLength, tiling.hLength};
}

}  // namespace tilecalc_kernel

// Each of these macros is given a name, and then what `TILECALC_BOTH_FORMS` passes: the scratch tensor as an argument,
// and its parameter with a comma, or else nothing for both.
#define TILECALC_BOTH_FORMS(FORM, ...) \
  FORM(__VA_ARGS__, , )                \
  FORM(__VA_ARGS__, scratch, const LocalTensor<uint8_t>& scratch, )

#define TILECALC_REDUCE_MATRIX(Name, fold, tensor, ...)                                                                \
  template <class T, class Pattern, bool kReusesSource = false>                                                        \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, __VA_ARGS__ const uint32_t* shape, bool is_padded) { \
    tk::ReduceMatrix<T, Pattern>(#Name, tk::Fold::fold, kReusesSource, tk::At(dst), tk::At(src), shape, is_padded,     \
                                 tk::ScratchIn(tensor));                                                               \
  }

#define TILECALC_REDUCE_ROWS(Name, fold, Second, tensor, ...)                                            \
  template <class T, Second, auto... kOptions>                                                           \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, __VA_ARGS__ const SumParams& params) { \
    tk::Issue(tk::MatrixReduction{#Name,                                                                 \
                                  tk::Fold::fold,                                                        \
                                  true,                                                                  \
                                  false,                                                                 \
                                  tk::At(dst),                                                           \
                                  tk::At(src),                                                           \
                                  {params.outter, params.n, params.inner},                               \
                                  tk::ScratchIn(tensor)});                                               \
  }

#define TILECALC_CUM_SUM(Name, tensor, ...)                                                       \
  template <class T, const CumSumConfig& kConfig = defaultCumSumConfig>                           \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& last_row, const LocalTensor<T>& src, \
            __VA_ARGS__ const CumSumInfo& info) {                                                 \
    tk::Issue(tk::RunningSum{tk::At(dst),                                                         \
                             kConfig.outputLastRow ? tk::At(last_row) : tk::Operand(),            \
                             tk::At(src),                                                         \
                             {info.outter, info.inner, info.inner},                               \
                             kConfig.isLastAxis,                                                  \
                             tk::ScratchIn(tensor)});                                             \
  }

#define TILECALC_SOFTMAX(Name, tensor, ...)                                                                            \
  template <class T, bool kReusesSource = false, bool kIsBasicBlock = false, bool kIsNz = false,                       \
            const SoftmaxConfig& kConfig = SOFTMAX_DEFAULT_CFG, class U, class Tiling, class = decltype(Tiling::srcM)> \
  void Name(const LocalTensor<T>& dst, const LocalTensor<U>& sums, const LocalTensor<U>& maxima,                       \
            const LocalTensor<T>& src, __VA_ARGS__ const Tiling& tiling, const SoftMaxShapeInfo& shape = {}) {         \
    tk::IssueSoftmax(tk::At(dst), tk::At(sums), tk::At(maxima), tk::At(src), tk::ScratchIn(tensor), tiling, shape,     \
                     kConfig, kIsNz);                                                                                  \
  }                                                                                                                    \
  template <class T, bool kReusesSource = false, bool kIsBasicBlock = false,                                           \
            const SoftmaxConfig& kConfig = SOFTMAX_DEFAULT_CFG, class Tiling, class = decltype(Tiling::srcM)>          \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, __VA_ARGS__ const Tiling& tiling,                    \
            const SoftMaxShapeInfo& shape = {}) {                                                                      \
    tk::IssueSoftmax(tk::At(dst), {}, {}, tk::At(src), tk::ScratchIn(tensor), tiling, shape, kConfig, false);          \
  }

#define TILECALC_RMS_NORM(Name, tensor, ...)                                                   \
  template <class T, bool kIsBasicBlock = false, class Number, class Tiling>                   \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& gamma, \
            __VA_ARGS__ Number epsilon, const Tiling& tiling) {                                \
    tk::Issue(tk::Normalisation{#Name,                                                         \
                                tk::At(dst),                                                   \
                                tk::At(src),                                                   \
                                tk::At(gamma),                                                 \
                                {},                                                            \
                                {},                                                            \
                                {},                                                            \
                                tk::NormalisedShape(tiling),                                   \
                                tk::ScalarOf<T>(epsilon),                                      \
                                tk::ScratchIn(tensor)});                                       \
  }

#define TILECALC_LAYER_NORM(Name, tensor, ...)                                                                  \
  template <class T, bool kReusesSource = false, class Number, class Tiling, class = decltype(Tiling::bLength), \
            tk::IfNumber<Number> = 0>                                                                           \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& means, const LocalTensor<T>& variances,            \
            const LocalTensor<T>& src, const LocalTensor<T>& gamma, const LocalTensor<T>& beta,                 \
            __VA_ARGS__ Number epsilon, const Tiling& tiling) {                                                 \
    tk::Issue(tk::Normalisation{#Name, tk::At(dst), tk::At(src), tk::At(gamma), tk::At(beta), tk::At(means),    \
                                tk::At(variances), tk::NormalisedShape(tiling), tk::ScalarOf<T>(epsilon),       \
                                tk::ScratchIn(tensor)});                                                        \
  }

#define TILECALC_BROADCAST(Name)                                                                 \
  template <class T, int32_t kRank, int32_t kAxis, bool kReusesSource = false, class... Scratch> \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* dst_shape,     \
            const uint32_t* src_shape, const Scratch&... scratch) {                              \
    tk::Issue(tk::Broadcasting{tk::At(dst), tk::At(src), tk::MatrixOf<kRank>(dst_shape),         \
                               tk::MatrixOf<kRank>(src_shape), tk::ScratchIn(scratch...)});      \
  }

#define TILECALC_SELECT_BY_BYTES(Name)                                                                      \
  template <class T, class U, bool kReusesMask = true, class Number, tk::IfNumber<Number> = 0>              \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, Number src1, const LocalTensor<U>& mask, \
            const LocalTensor<uint8_t>& scratch, const SelectWithBytesMaskShapeInfo& info) {                \
    tk::Issue(tk::ByteSelection{tk::At(dst),                                                                \
                                tk::At(src0),                                                               \
                                {},                                                                         \
                                tk::At(mask),                                                               \
                                tk::ScalarOf<T>(src1),                                                      \
                                {info.firstAxis, info.srcLastAxis, info.srcLastAxis},                       \
                                info.maskLastAxis,                                                          \
                                tk::ScratchIn(scratch)});                                                   \
  }                                                                                                         \
  template <class T, class U, bool kReusesMask = true, class Number, tk::IfNumber<Number> = 0>              \
  void Name(const LocalTensor<T>& dst, Number src0, const LocalTensor<T>& src1, const LocalTensor<U>& mask, \
            const LocalTensor<uint8_t>& scratch, const SelectWithBytesMaskShapeInfo& info) {                \
    tk::Issue(tk::ByteSelection{tk::At(dst),                                                                \
                                {},                                                                         \
                                tk::At(src1),                                                               \
                                tk::At(mask),                                                               \
                                tk::ScalarOf<T>(src0),                                                      \
                                {info.firstAxis, info.srcLastAxis, info.srcLastAxis},                       \
                                info.maskLastAxis,                                                          \
                                tk::ScratchIn(scratch)});                                                   \
  }

namespace AscendC {

TILECALC_BOTH_FORMS(TILECALC_REDUCE_MATRIX, ReduceSum, kSum)
TILECALC_BOTH_FORMS(TILECALC_REDUCE_MATRIX, ReduceMean, kMean)
TILECALC_BOTH_FORMS(TILECALC_REDUCE_MATRIX, ReduceMax, kMax)
TILECALC_BOTH_FORMS(TILECALC_REDUCE_MATRIX, ReduceMin, kMin)
TILECALC_BOTH_FORMS(TILECALC_REDUCE_MATRIX, ReduceProd, kProduct)
TILECALC_BOTH_FORMS(TILECALC_REDUCE_ROWS, Sum, kSum, int32_t kAxis = -1)
TILECALC_BOTH_FORMS(TILECALC_REDUCE_ROWS, Mean, kMean, class Accumulator = T)
TILECALC_BOTH_FORMS(TILECALC_CUM_SUM, CumSum)
TILECALC_BOTH_FORMS(TILECALC_SOFTMAX, SoftMax)
TILECALC_BOTH_FORMS(TILECALC_RMS_NORM, RmsNorm)
TILECALC_BOTH_FORMS(TILECALC_LAYER_NORM, LayerNorm)
TILECALC_BROADCAST(Broadcast)
TILECALC_BROADCAST(BroadCast)
TILECALC_SELECT_BY_BYTES(Select)
TILECALC_SELECT_BY_BYTES(SelectWithBytesMask)

}  // namespace AscendC

#endif
