#ifndef TILECALC_KERNEL_ELEMENTWISE_H_
#define TILECALC_KERNEL_ELEMENTWISE_H_

// The basic API's elementwise instructions. Each takes a count, or a mask with repeats and strides.

#include "repeats.h"

// Kernels take the addresses of these, so the types of a count, a mask and the repeats are left to deduction.
#define TILECALC_UNARY(Name, function)                                                                         \
  template <class T, class Count, tk::IfNumber<Count> = 0>                                                     \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Count& count) {                        \
    tk::Issue(tk::Elementwise{#Name, tk::Function::function, tk::At(dst), tk::At(src), {}, tk::Count(count)}); \
  }                                                                                                            \
  template <class T, bool kSetsMask = true, class Mask, class Repeats, tk::IfNumber<Repeats> = 0>              \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, Mask mask, Repeats repeats,                  \
            const UnaryRepeatParams& params) {                                                                 \
    tk::Issue(tk::Elementwise{#Name,                                                                           \
                              tk::Function::function,                                                          \
                              tk::AsTarget(dst, params),                                                       \
                              tk::AsSource(src, params),                                                       \
                              {},                                                                              \
                              tk::Mask(mask).For(repeats, kSetsMask)});                                        \
  }

/// The sources hold `Source`, which is one of the template's parameters that follow.
#define TILECALC_BINARY_OF(Name, function, Source, ...)                                                             \
  template <__VA_ARGS__, class Count, tk::IfNumber<Count> = 0>                                                      \
  void Name(const LocalTensor<T>& dst, const LocalTensor<Source>& src0, const LocalTensor<Source>& src1,            \
            const Count& count) {                                                                                   \
    tk::Issue(                                                                                                      \
        tk::Elementwise{#Name, tk::Function::function, tk::At(dst), tk::At(src0), tk::At(src1), tk::Count(count)}); \
  }                                                                                                                 \
  template <__VA_ARGS__, bool kSetsMask = true, class Mask, class Repeats, tk::IfNumber<Repeats> = 0>               \
  void Name(const LocalTensor<T>& dst, const LocalTensor<Source>& src0, const LocalTensor<Source>& src1, Mask mask, \
            Repeats repeats, const BinaryRepeatParams& params) {                                                    \
    tk::Issue(tk::Elementwise{#Name, tk::Function::function, tk::AsTarget(dst, params), tk::AsLeft(src0, params),   \
                              tk::AsRight(src1, params), tk::Mask(mask).For(repeats, kSetsMask)});                  \
  }
#define TILECALC_BINARY(Name, function) TILECALC_BINARY_OF(Name, function, T, class T)
#define TILECALC_BINARY_TO_OTHER_TYPE(Name, function) TILECALC_BINARY_OF(Name, function, U, class T, class U)

#define TILECALC_WITH_SCALAR_OF(Name, function, Source, ...)                                             \
  template <__VA_ARGS__, bool kSetsMask = true, class Number, tk::IfNumber<Number> = 0>                  \
  void Name(const LocalTensor<T>& dst, const LocalTensor<Source>& src, Number scalar, tk::Whole count) { \
    tk::Issue(tk::Elementwise{#Name,                                                                     \
                              tk::Function::function,                                                    \
                              tk::At(dst),                                                               \
                              tk::At(src),                                                               \
                              {},                                                                        \
                              tk::Count(count, kSetsMask),                                               \
                              tk::ScalarOf<Source>(scalar)});                                            \
  }                                                                                                      \
  template <__VA_ARGS__, bool kSetsMask = true, class Number, tk::IfNumber<Number> = 0>                  \
  void Name(const LocalTensor<T>& dst, const LocalTensor<Source>& src, Number scalar, tk::Mask mask,     \
            tk::Whole repeats, const UnaryRepeatParams& params) {                                        \
    tk::Issue(tk::Elementwise{#Name,                                                                     \
                              tk::Function::function,                                                    \
                              tk::AsTarget(dst, params),                                                 \
                              tk::AsSource(src, params),                                                 \
                              {},                                                                        \
                              mask.For(repeats, kSetsMask),                                              \
                              tk::ScalarOf<Source>(scalar)});                                            \
  }
#define TILECALC_WITH_SCALAR(Name, function) TILECALC_WITH_SCALAR_OF(Name, function, T, class T)

namespace AscendC {

TILECALC_UNARY(Abs, kAbs)
TILECALC_UNARY(Exp, kExp)
TILECALC_UNARY(Ln, kLn)
TILECALC_UNARY(Not, kNot)
TILECALC_UNARY(Reciprocal, kReciprocal)
TILECALC_UNARY(Relu, kRelu)
TILECALC_UNARY(Rsqrt, kRsqrt)
TILECALC_UNARY(Sqrt, kSqrt)

TILECALC_BINARY(Add, kAdd)
TILECALC_BINARY(Sub, kSub)
TILECALC_BINARY(Mul, kMul)
TILECALC_BINARY(Div, kDiv)
TILECALC_BINARY(Max, kMax)
TILECALC_BINARY(Min, kMin)
TILECALC_BINARY(And, kAnd)
TILECALC_BINARY(Or, kOr)
TILECALC_BINARY(AddRelu, kAddRelu)
TILECALC_BINARY(SubRelu, kSubRelu)
TILECALC_BINARY(FusedMulAdd, kFusedMulAdd)
TILECALC_BINARY(MulAddRelu, kMulAddRelu)
TILECALC_BINARY(FusedMulAddRelu, kMulAddRelu)
TILECALC_BINARY_TO_OTHER_TYPE(MulAddDst, kMulAddDst)
TILECALC_BINARY_TO_OTHER_TYPE(MulCast, kMulCast)
TILECALC_BINARY_TO_OTHER_TYPE(AddReluCast, kAddReluCast)
TILECALC_BINARY_TO_OTHER_TYPE(SubReluCast, kSubReluCast)

TILECALC_WITH_SCALAR(Adds, kAdd)
TILECALC_WITH_SCALAR(Muls, kMul)
TILECALC_WITH_SCALAR(Maxs, kMax)
TILECALC_WITH_SCALAR(Mins, kMin)
TILECALC_WITH_SCALAR(LeakyRelu, kLeakyRelu)
TILECALC_WITH_SCALAR(ShiftLeft, kShiftLeft)
TILECALC_WITH_SCALAR(ShiftRight, kShiftRight)
TILECALC_WITH_SCALAR_OF(Axpy, kAxpy, U, class T, class U)

template <class T, bool kSetsMask = true, class Number>
void ShiftRight(const LocalTensor<T>& dst, const LocalTensor<T>& src, Number bits, tk::Mask mask, tk::Whole repeats,
                const UnaryRepeatParams& params, bool rounds) {
  const tk::Function function =
      rounds && std::is_signed_v<T> ? tk::Function::kShiftRightRounded : tk::Function::kShiftRight;
  tk::Issue(tk::Elementwise{"ShiftRight",
                            function,
                            tk::AsTarget(dst, params),
                            tk::AsSource(src, params),
                            {},
                            mask.For(repeats, kSetsMask),
                            tk::ScalarOf<T>(bits)});
}

/// In the order of the engine's `Rounding`.
enum class RoundMode : uint8_t {
  CAST_NONE,
  CAST_RINT,
  CAST_FLOOR,
  CAST_CEIL,
  CAST_ROUND,
  CAST_TRUNC,
  CAST_ODD,
  CAST_HYBRID,
  UNKNOWN = 0xFF
};

template <class T, class U>
void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode mode, tk::Whole count) {
  tk::Issue(tk::Conversion{tk::At(dst), tk::At(src), static_cast<tk::Rounding>(mode), tk::Count(count)});
}

template <class T, class U, bool kSetsMask = true>
void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode mode, tk::Mask mask, tk::Whole repeats,
          const UnaryRepeatParams& params) {
  tk::Issue(tk::Conversion{tk::AsTarget(dst, params), tk::AsSource(src, params), static_cast<tk::Rounding>(mode),
                           mask.For(repeats, kSetsMask)});
}

inline void SetDeqScale(half scale) {
  tk::Issue(tk::Setting{tk::Setting::kDequantScale, tk::ScalarOf<half>(scale).bytes});
}

}  // namespace AscendC

#endif
