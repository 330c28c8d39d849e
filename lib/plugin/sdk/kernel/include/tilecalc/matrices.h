#ifndef TILECALC_KERNEL_MATRICES_H_
#define TILECALC_KERNEL_MATRICES_H_

// The high-level library's sums and selections on matrices.

#include "library_forms.h"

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

enum class CumSumAlgorithm { CUMSUM_ALGORITHM_LINEBYLINE, CUMSUM_ALGORITHM_SKLANSKY };

struct CumSumConfig {
  bool isLastAxis = true;
  bool isReuseSource = false;
  bool outputLastRow = false;
  CumSumAlgorithm algorithm = CumSumAlgorithm::CUMSUM_ALGORITHM_LINEBYLINE;
};

inline constexpr CumSumConfig defaultCumSumConfig = {true, false, true};

struct CumSumInfo {
  uint32_t outter = 0;
  uint32_t inner = 0;
};

struct SelectWithBytesMaskShapeInfo {
  uint32_t firstAxis = 0;
  uint32_t srcLastAxis = 0;
  uint32_t maskLastAxis = 0;
};

using DropOutShapeInfo = SelectWithBytesMaskShapeInfo;

}  // namespace AscendC

#define TILECALC_REDUCE_MATRIX(Name, kind, fold, tensor, ...)                                                          \
  template <class T, class Axes, bool kReusesSource = false>                                                           \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, __VA_ARGS__ const uint32_t* shape, bool is_padded) { \
    const tk::Matrix matrix = {shape[0], shape[1], is_padded ? tk::PaddedToBlocks<T>(shape[1]) : shape[1]};            \
    tk::Issue(tk::MatrixReduction{#Name, tk::MatrixReduction::kind, tk::Fold::fold,                                    \
                                  std::is_same_v<Axes, Pattern::Reduce::AR>, kReusesSource, tk::At(dst), tk::At(src),  \
                                  matrix, tk::ScratchIn(tensor)});                                                     \
  }

#define TILECALC_REDUCE_ROWS(Name, fold, Second, tensor, ...)                                                    \
  template <class T, Second, auto... kOptions>                                                                   \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, __VA_ARGS__ const SumParams& params) {         \
    const tk::Matrix matrix = {params.outter, params.n, params.inner};                                           \
    tk::Issue(tk::MatrixReduction{#Name, tk::MatrixReduction::kOfRows, tk::Fold::fold, true, false, tk::At(dst), \
                                  tk::At(src), matrix, tk::ScratchIn(tensor)});                                  \
  }

#define TILECALC_XOR_SUM(Name, tensor, ...)                                                       \
  template <class T, bool kReusesSource = false>                                                  \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,    \
            __VA_ARGS__ tk::Whole count) {                                                        \
    tk::Issue(tk::XorSum{tk::At(dst), tk::At(src0), tk::At(src1), count, tk::ScratchIn(tensor)}); \
  }

#define TILECALC_CUM_SUM(Name, tensor, ...)                                                                   \
  template <class T, const CumSumConfig& kConfig = defaultCumSumConfig>                                       \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& last_row, const LocalTensor<T>& src,             \
            __VA_ARGS__ const CumSumInfo& info) {                                                             \
    tk::Issue(tk::RunningSum{tk::At(dst), tk::AtIf(kConfig.outputLastRow, last_row), tk::At(src),             \
                             tk::Dense(info.outter, info.inner), kConfig.isLastAxis, tk::ScratchIn(tensor)}); \
  }

// One of the sources is a number.
#define TILECALC_SELECT_BY_BYTES(Name)                                                                    \
  template <class T, class U, bool kReusesMask = true, class First, class Second>                         \
  void Name(const LocalTensor<T>& dst, const First& src0, const Second& src1, const LocalTensor<U>& mask, \
            const LocalTensor<uint8_t>& scratch, const SelectWithBytesMaskShapeInfo& info) {              \
    tk::Issue(tk::ByteSelection{tk::At(dst), tk::TermOf<T>(src0), tk::TermOf<T>(src1), tk::At(mask),      \
                                tk::Dense(info.firstAxis, info.srcLastAxis), info.maskLastAxis,           \
                                tk::ScratchIn(scratch)});                                                 \
  }

#define TILECALC_DROP_OUT(Name, tensor, ...)                                                               \
  template <class T, bool kIsPrepared = false, uint32_t kMode = 0>                                         \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& mask,        \
            __VA_ARGS__ float kept_share, const DropOutShapeInfo& info) {                                  \
    tk::Issue(tk::Dropping{static_cast<tk::Dropping::Mode>(kMode), tk::At(dst), tk::At(src), tk::At(mask), \
                           tk::Dense(info.firstAxis, info.srcLastAxis), info.maskLastAxis, kept_share,     \
                           tk::ScratchIn(tensor)});                                                        \
  }

namespace AscendC {

TILECALC_BOTH_FORMS(TILECALC_REDUCE_MATRIX, ReduceSum, kByPattern, kSum)
TILECALC_BOTH_FORMS(TILECALC_REDUCE_MATRIX, ReduceMean, kByPattern, kMean)
TILECALC_BOTH_FORMS(TILECALC_REDUCE_MATRIX, ReduceMax, kByPattern, kMax)
TILECALC_BOTH_FORMS(TILECALC_REDUCE_MATRIX, ReduceMin, kByPattern, kMin)
TILECALC_BOTH_FORMS(TILECALC_REDUCE_MATRIX, ReduceProd, kByPattern, kProduct)
TILECALC_BOTH_FORMS(TILECALC_REDUCE_MATRIX, ReduceAll, kLogical, kMin)
TILECALC_BOTH_FORMS(TILECALC_REDUCE_MATRIX, ReduceAny, kLogical, kMax)
TILECALC_BOTH_FORMS(TILECALC_REDUCE_ROWS, Sum, kSum, int32_t kAxis = -1)
TILECALC_BOTH_FORMS(TILECALC_REDUCE_ROWS, Mean, kMean, class Accumulator = T)
TILECALC_BOTH_FORMS(TILECALC_XOR_SUM, ReduceXorSum)
TILECALC_BOTH_FORMS(TILECALC_CUM_SUM, CumSum)
TILECALC_BOTH_FORMS(TILECALC_DROP_OUT, DropOut)
TILECALC_SELECT_BY_BYTES(Select)
TILECALC_SELECT_BY_BYTES(SelectWithBytesMask)

}  // namespace AscendC

#endif
