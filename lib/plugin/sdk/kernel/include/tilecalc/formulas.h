#ifndef TILECALC_KERNEL_FORMULAS_H_
#define TILECALC_KERNEL_FORMULAS_H_

// The elementwise functions and the random numbers that only the 950's library has.

#include "library.h"
#include "library_forms.h"

#if __NPU_ARCH__ == 3510

namespace tilecalc_kernel {

struct FormulaConfig {
  bool isReuseSource = false;
  int8_t scalarTensorIndex = 1;  // for `LogicalAnds` and `LogicalOrs`
};

inline constexpr FormulaConfig kDefaultConfig = {};

/// One operand is a number, or a tensor that stands for its first element.
template <class T, class Left, class Right>
void CombineWithSingle(const char* name, Formula::Kind kind, const AscendC::LocalTensor<T>& target, const Left& left,
                       const Right& right, int64_t count, int32_t single) {
  if constexpr (!kIsTensor<Left>) {
    Issue(Formula{name, kind, At(target), count, {At(right)}, TermOf<typename Right::PrimType>(left)});
  } else {
    Issue(Formula{name,
                  kind,
                  At(target),
                  count,
                  {At(left)},
                  TermOf<typename Left::PrimType>(right),
                  Term(),
                  kIsTensor<Right> ? single : -1});
  }
}

}  // namespace tilecalc_kernel

#define TILECALC_CONFIG(Name, NAME)       \
  using Name##Config = tk::FormulaConfig; \
  inline constexpr Name##Config DEFAULT_##NAME##_CONFIG = {};

#define TILECALC_CONFIGURED const tk::FormulaConfig& kConfig = tk::kDefaultConfig

#define TILECALC_OF_ONE(Name, NAME, function)                                                                   \
  TILECALC_CONFIG(Name, NAME)                                                                                   \
  template <TILECALC_CONFIGURED, class T, class... Rest>                                                        \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, Rest... rest) {                               \
    tk::CallLibrary(#Name, tk::Function::function, tk::At(dst), tk::At(src), {}, {}, 0, tk::Trailing(rest...)); \
  }

#define TILECALC_BITWISE(Name, NAME, function)                                                                    \
  TILECALC_CONFIG(Name, NAME)                                                                                     \
  template <TILECALC_CONFIGURED, class T>                                                                         \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, tk::Whole count) { \
    tk::CallLibrary(#Name, tk::Function::function, tk::At(dst), tk::At(src0), tk::At(src1), {}, count, {});       \
  }

#define TILECALC_TEST(Name, NAME, kind)                                                                        \
  TILECALC_CONFIG(Name, NAME)                                                                                  \
  template <TILECALC_CONFIGURED, class T, class U, class... Rest>                                              \
  void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, Rest... rest) {                              \
    tk::Issue(tk::Formula{#Name, tk::Formula::kind, tk::At(dst), tk::Trailing(rest...).count, {tk::At(src)}}); \
  }

#define TILECALC_LOGICAL(Name, NAME, kind)                                                                        \
  TILECALC_CONFIG(Name, NAME)                                                                                     \
  template <TILECALC_CONFIGURED, class T, class U>                                                                \
  void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1, tk::Whole count) { \
    tk::Issue(tk::Formula{#Name, tk::Formula::kind, tk::At(dst), count, {tk::At(src0)}, {tk::At(src1)}});         \
  }

#define TILECALC_LOGICAL_WITH_SINGLE(Name, NAME, kind)                                                  \
  TILECALC_CONFIG(Name, NAME)                                                                           \
  template <TILECALC_CONFIGURED, class T, class Left, class Right>                                      \
  void Name(const LocalTensor<T>& dst, const Left& src0, const Right& src1, tk::Whole count) {          \
    tk::CombineWithSingle(#Name, tk::Formula::kind, dst, src0, src1, count, kConfig.scalarTensorIndex); \
  }

namespace AscendC {

TILECALC_LIBRARY_BINARY(Hypot, kHypot)
TILECALC_OF_ONE(Rint, RINT, kRound)
TILECALC_OF_ONE(BitwiseNot, BITWISE_NOT, kNot)
TILECALC_BITWISE(BitwiseAnd, BITWISE_AND, kAnd)
TILECALC_BITWISE(BitwiseOr, BITWISE_OR, kOr)
TILECALC_BITWISE(BitwiseXor, BITWISE_XOR, kXor)
TILECALC_TEST(IsNan, IS_NAN, kIsNan)
TILECALC_TEST(IsInf, IS_INF, kIsInf)
TILECALC_TEST(LogicalNot, LOGICAL_NOT, kNot)
TILECALC_LOGICAL(LogicalAnd, LOGICAL_AND, kAnd)
TILECALC_LOGICAL(LogicalOr, LOGICAL_OR, kOr)
TILECALC_LOGICAL(LogicalXor, LOGICAL_XOR, kXor)
TILECALC_LOGICAL_WITH_SINGLE(LogicalAnds, LOGICAL_ANDS, kAnd)
TILECALC_LOGICAL_WITH_SINGLE(LogicalOrs, LOGICAL_ORS, kOr)
TILECALC_CONFIG(SinCos, SINCOS)
TILECALC_CONFIG(Fma, FMA)
TILECALC_CONFIG(Clamp, CLAMP)

template <class T, class U>
void IsFinite(const LocalTensor<U>& dst, const LocalTensor<T>& src, tk::Whole count) {
  tk::Issue(tk::Formula{"IsFinite", tk::Formula::kIsFinite, tk::At(dst), count, {tk::At(src)}});
}

template <TILECALC_CONFIGURED, class T, class... Rest>
void SinCos(const LocalTensor<T>& sines, const LocalTensor<T>& cosines, const LocalTensor<T>& src, Rest... rest) {
  tk::CallLibrary("SinCos", tk::Function::kSin, tk::At(sines), tk::At(src), {}, {}, 0, tk::Trailing(rest...));
  tk::CallLibrary("SinCos", tk::Function::kCos, tk::At(cosines), tk::At(src), {}, {}, 0, tk::Trailing(rest...));
}

template <TILECALC_CONFIGURED, class T, class... Rest>
void Fma(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, const LocalTensor<T>& src2,
         Rest... rest) {
  const int64_t count = tk::Trailing(rest...).count;
  tk::Issue(tk::Formula{"Fma", tk::Formula::kFma, tk::At(dst), count, {tk::At(src0)}, {tk::At(src1)}, {tk::At(src2)}});
}

template <TILECALC_CONFIGURED, class T, class Least, class Most>
void Clamp(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Least& least, const Most& most,
           tk::Whole count) {
  tk::Issue(tk::Formula{"Clamp", tk::Formula::kClamp, tk::At(dst), count, tk::TermOf<T>(src), tk::TermOf<T>(least),
                        tk::TermOf<T>(most)});
}

template <class T, class First, class Second, class U>
void Where(const LocalTensor<T>& dst, const First& src0, const Second& src1, const LocalTensor<U>& condition,
           tk::Whole count) {
  tk::Issue(tk::Formula{"Where", tk::Formula::kWhere, tk::At(dst), count, tk::TermOf<T>(src0), tk::TermOf<T>(src1),
                        tk::TermOf<U>(condition)});
}

using PhiloxKey = uint32_t[2];
using PhiloxCounter = uint32_t[4];

struct PhiloxRandomParams {
  uint32_t stride;
  uint32_t row;
  uint32_t column;
};

template <uint16_t kRounds = 7, class T>
void PhiloxRandom(const LocalTensor<T>& dst, const PhiloxKey& key, const PhiloxCounter& counter,
                  const PhiloxRandomParams& params) {
  tk::Issue(tk::Philox{tk::At(dst), kRounds, key, counter, {params.row, params.column, params.stride}});
}

template <uint16_t kRounds = 7, class T>
void PhiloxRandom(const LocalTensor<T>& dst, const PhiloxKey& key, const PhiloxCounter& counter, uint16_t count) {
  PhiloxRandom<kRounds>(dst, key, counter, {count, 1, count});
}

}  // namespace AscendC

#endif
#endif
