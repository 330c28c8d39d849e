#ifndef TILECALC_KERNEL_LIBRARY_H_
#define TILECALC_KERNEL_LIBRARY_H_

// The high-level library's elementwise functions. After its operands, each takes a `sharedTmpBuffer`, a count, both or
// neither. Without a count, it works on the whole source.

#include "library_options.h"

namespace tilecalc_kernel {

/// The optional arguments at the end of a call.
struct Trailing {
  Trailing() = default;
  Trailing(Whole given) : count(given) {}
  Trailing(const AscendC::LocalTensor<uint8_t>& tensor) : scratch(ScratchIn(tensor)) {}
  Trailing(const AscendC::LocalTensor<uint8_t>& tensor, Whole given) : scratch(ScratchIn(tensor)), count(given) {}

  Scratch scratch{};
  int64_t count = INT64_MIN;
};

template <class... Rest>
using IfTrailing = decltype(Trailing(std::declval<Rest>()...), 0);

inline void CallLibrary(const char* name, Function function, const Operand& target, const Operand& left,
                        const Operand& right, Scalar scalar, int64_t size, const Trailing& rest) {
  Issue(Elementwise{name, function, target, left, right, Count(rest.count != INT64_MIN ? rest.count : size), scalar,
                    rest.scratch});
}

}  // namespace tilecalc_kernel

// The options after the type allow the source to be spoilt, and choose between ways to compute.
#define TILECALC_LIBRARY_UNARY_WITH(Name, function, option)                                         \
  template <class T, bool kFlag = false, option, class... Rest, tk::IfTrailing<Rest...> = 0>        \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, Rest... rest) {                   \
    tk::CallLibrary(#Name, tk::Function::function, tk::At(dst), tk::At(src), {}, {}, src.GetSize(), \
                    tk::Trailing(rest...));                                                         \
  }

#define TILECALC_LIBRARY_BINARY_WITH(Name, function, option)                                                    \
  template <class T, bool kFlag = false, option, class... Rest, tk::IfTrailing<Rest...> = 0>                    \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, Rest... rest) {  \
    tk::CallLibrary(#Name, tk::Function::function, tk::At(dst), tk::At(src0), tk::At(src1), {}, src0.GetSize(), \
                    tk::Trailing(rest...));                                                                     \
  }

#define TILECALC_LIBRARY_UNARY(Name, function) TILECALC_LIBRARY_UNARY_WITH(Name, function, bool kSecondFlag = false)
#define TILECALC_LIBRARY_BINARY(Name, function) TILECALC_LIBRARY_BINARY_WITH(Name, function, bool kSecondFlag = false)

#define TILECALC_LIBRARY_CLAMP(Name, function)                                                                       \
  template <class T, bool kReusesSource = false, class Number>                                                       \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, Number limit, tk::Whole count) {                   \
    tk::CallLibrary(#Name, tk::Function::function, tk::At(dst), tk::At(src), {}, tk::ScalarOf<T>(limit), count, {}); \
  }                                                                                                                  \
  template <class T, bool kReusesSource = false, class Number>                                                       \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& /*scratch*/,           \
            Number limit, tk::Whole count) {                                                                         \
    Name(dst, src, limit, count);                                                                                    \
  }

namespace AscendC {

TILECALC_ALGORITHMS(Atan, defaultAtanConfig, TAYLOR_EXPANSION, POLYNOMIAL_APPROXIMATION)
TILECALC_ALGORITHMS(Erf, defaultErfConfig, PADE_APPROXIMATION, SUBSECTION_POLYNOMIAL_APPROXIMATION)
TILECALC_ALGORITHMS(Tanh, DEFAULT_TANH_CONFIG, INTRINSIC, SUBSECTION_COMPENSATION)
TILECALC_ALGORITHMS(Power, defaultPowerConfig, INTRINSIC, DOUBLE_FLOAT_TECH)

inline constexpr uint32_t FMOD_ITERATION_NUM_MAX = 11;

enum class FmodAlgo { NORMAL, ITERATION_COMPENSATION };

struct FmodConfig {
  FmodAlgo algo = FmodAlgo::NORMAL;
  uint32_t iterationNum = FMOD_ITERATION_NUM_MAX;
};

inline constexpr FmodConfig DEFAULT_FMOD_CONFIG = {};

TILECALC_LIBRARY_UNARY_WITH(Sin, kSin, const SinConfig& kConfig = defaultSinConfig)
TILECALC_LIBRARY_UNARY_WITH(Cos, kCos, const CosConfig& kConfig = defaultCosConfig)
TILECALC_LIBRARY_UNARY(Tan, kTan)
TILECALC_LIBRARY_UNARY(Asin, kAsin)
TILECALC_LIBRARY_UNARY(Acos, kAcos)
TILECALC_LIBRARY_UNARY_WITH(Atan, kAtan, const AtanConfig& kConfig = defaultAtanConfig)
TILECALC_LIBRARY_UNARY(Sinh, kSinh)
TILECALC_LIBRARY_UNARY(Cosh, kCosh)
TILECALC_LIBRARY_UNARY_WITH(Tanh, kTanh, const TanhConfig& kConfig = DEFAULT_TANH_CONFIG)
TILECALC_LIBRARY_UNARY(Asinh, kAsinh)
TILECALC_LIBRARY_UNARY(Acosh, kAcosh)
TILECALC_LIBRARY_UNARY(Atanh, kAtanh)
TILECALC_LIBRARY_UNARY_WITH(Erf, kErf, const ErfConfig& kConfig = defaultErfConfig)
TILECALC_LIBRARY_UNARY(Erfc, kErfc)
TILECALC_LIBRARY_UNARY(Lgamma, kLgamma)
TILECALC_LIBRARY_UNARY(Digamma, kDigamma)
TILECALC_LIBRARY_UNARY(Log, kLog)
TILECALC_LIBRARY_UNARY(Log2, kLog2)
TILECALC_LIBRARY_UNARY(Log10, kLog10)
TILECALC_LIBRARY_UNARY(Sign, kSign)
TILECALC_LIBRARY_UNARY(Floor, kFloor)
TILECALC_LIBRARY_UNARY(Ceil, kCeil)
TILECALC_LIBRARY_UNARY(Round, kRound)
TILECALC_LIBRARY_UNARY(Trunc, kTrunc)
TILECALC_LIBRARY_UNARY(Frac, kFrac)
TILECALC_LIBRARY_UNARY(Sigmoid, kSigmoid)
TILECALC_LIBRARY_UNARY(Silu, kSilu)
TILECALC_LIBRARY_UNARY(Gelu, kGelu)
TILECALC_LIBRARY_UNARY(FasterGelu, kFasterGelu)
TILECALC_LIBRARY_UNARY(FasterGeluV2, kFasterGeluV2)

TILECALC_LIBRARY_BINARY_WITH(Power, kPower, const PowerConfig& kConfig = defaultPowerConfig)
TILECALC_LIBRARY_BINARY_WITH(Fmod, kFmod, const FmodConfig& kConfig = DEFAULT_FMOD_CONFIG)
TILECALC_LIBRARY_BINARY(Xor, kXor)
TILECALC_LIBRARY_BINARY(ReGlu, kReGlu)
TILECALC_LIBRARY_BINARY(GeGLU, kGeGlu)

TILECALC_LIBRARY_CLAMP(ClampMax, kClampMax)
TILECALC_LIBRARY_CLAMP(ClampMin, kClampMin)

template <class T, bool kReusesSource = false, const PowerConfig& kConfig = defaultPowerConfig, class Number,
          class... Rest, tk::IfNumber<Number> = 0>
void Power(const LocalTensor<T>& dst, const LocalTensor<T>& base, Number exponent, Rest... rest) {
  tk::CallLibrary("Power", tk::Function::kPower, tk::At(dst), tk::At(base), {}, tk::ScalarOf<T>(exponent),
                  base.GetSize(), tk::Trailing(rest...));
}

template <class T, bool kReusesSource = false, const PowerConfig& kConfig = defaultPowerConfig, class Number,
          class... Rest, tk::IfNumber<Number> = 0>
void Power(const LocalTensor<T>& dst, Number base, const LocalTensor<T>& exponent, Rest... rest) {
  tk::CallLibrary("Power", tk::Function::kPower, tk::At(dst), {}, tk::At(exponent), tk::ScalarOf<T>(base),
                  exponent.GetSize(), tk::Trailing(rest...));
}

template <class T, uint8_t kTaylorTerms, bool kReusesSource = false, class... Rest, tk::IfTrailing<Rest...> = 0>
void Exp(const LocalTensor<T>& dst, const LocalTensor<T>& src, Rest... rest) {
  tk::CallLibrary("Exp", tk::Function::kExp, tk::At(dst), tk::At(src), {}, {}, src.GetSize(), tk::Trailing(rest...));
}

template <class T, class U, bool kReusesSource = false, class Number>
void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, Number factor, const LocalTensor<uint8_t>& scratch,
          tk::Whole count) {
  tk::CallLibrary("Axpy", tk::Function::kAxpy, tk::At(dst), tk::At(src), {}, tk::ScalarOf<U>(factor), count, scratch);
}

template <class T, bool kReusesSource = false, class Number>
void Swish(const LocalTensor<T>& dst, const LocalTensor<T>& src, tk::Whole count, Number beta) {
  tk::CallLibrary("Swish", tk::Function::kSwish, tk::At(dst), tk::At(src), {}, tk::ScalarOf<T>(beta), count, {});
}

template <class T, bool kReusesSource = false, class... Rest>
void SwiGLU(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, float beta,
            Rest... rest) {
  tk::CallLibrary("SwiGLU", tk::Function::kSwiGlu, tk::At(dst), tk::At(src0), tk::At(src1), tk::ScalarOf<T>(beta),
                  src0.GetSize(), tk::Trailing(rest...));
}

}  // namespace AscendC

#endif
