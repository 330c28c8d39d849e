#ifndef ARITHMETIC_H_
#define ARITHMETIC_H_

// Trials of the elementwise instructions, of `Cast`, and of the library's elementwise functions.

#include "bench.h"

// Kernels have constants of the short floats, which an older g++ converts in another way than at run time.
static_assert(half(-0.1F) == -0x1.998p-4F && half(6e-8F) == 0x1p-24F && bfloat16_t(257) == 256);

/// An integer wraps, and a float is rounded.
template <class T>
T Stored(double value) {
  if constexpr (std::is_same_v<T, int8_t> || std::is_same_v<T, uint8_t>) {
    return static_cast<T>(
        std::fmin(std::fmax(std::nearbyint(value), std::numeric_limits<T>::min()), std::numeric_limits<T>::max()));
  } else if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(static_cast<int64_t>(value));
  } else {
    return static_cast<T>(value);
  }
}

template <class T>
constexpr double kFloatTolerance = sizeof(T) == 2 ? 0x1p-10 : 0x1p-17;

template <class T>
constexpr double kTolerance = std::is_integral_v<T> ? 0 : kFloatTolerance<T>;

enum class Second : uint8_t { kNone, kScalar, kTensor };

using Formula = double (*)(double left, double right, double target);

template <class T, class U, Second kSecond, class Counted, class Masked>
void TryElementwise(Bench& bench, const char* name, double least, double most, Counted counted, Masked masked,
                    Formula formula) {
  for (int round = 0; round < kRounds; ++round) {
    bench.Fill<T>(0, 0, 9);
    bench.Fill<U>(1, least, most);
    bench.Fill<U>(2, least, most);
    bench.Upload();
    Reach reach = bench.AnyReach(::min(kLanes<T>, kLanes<U>));
    const Strides to = bench.AnyStrides<T>(reach, 1);
    const Strides left = bench.AnyStrides<U>(reach);
    const Strides right = bench.AnyStrides<U>(reach);
    const auto scalar = static_cast<U>(bench.Between(1, 7));
    const auto call = [&](auto params, const auto&... second) {
      if (reach.form == Reach::kCount) counted(bench.Tensor<T>(0), bench.Tensor<U>(1), second..., reach.count);
      reach.Issue([&](auto sets, const auto& mask) {
        masked(sets, bench.Tensor<T>(0), bench.Tensor<U>(1), second..., mask, reach.repeats, params);
      });
    };
    const UnaryRepeatParams unary(to.block, left.block, to.repeat, left.repeat);
    if constexpr (kSecond == Second::kNone) call(unary);
    if constexpr (kSecond == Second::kScalar) call(unary, scalar);
    if constexpr (kSecond == Second::kTensor) {
      call(BinaryRepeatParams(to.block, left.block, right.block, to.repeat, left.repeat, right.repeat),
           bench.Tensor<U>(2));
    }
    reach.ForEach([&](int number, int lane) {
      T& target = bench.Model<T>(0)[to.Element<T>(number, lane)];
      const U second = kSecond == Second::kTensor ? bench.Model<U>(2)[right.Element<U>(number, lane)] : scalar;
      target = Stored<T>(formula(bench.Model<U>(1)[left.Element<U>(number, lane)], second, target));
    });
    bench.Compare<T>(name, kTolerance<T>);
  }
}

#define FORMULA(...) \
  []([[maybe_unused]] double x, [[maybe_unused]] double y, [[maybe_unused]] double z) -> double { return __VA_ARGS__; }
#define TRY(Name, second, least, most, ...) \
  TryElementwise<T, T, Second::second>(bench, #Name, least, most, COUNTED(Name), MASKED(Name, T), FORMULA(__VA_ARGS__))
#define TRY_TO(To, Name, second, ...) \
  TryElementwise<To, T, Second::second>(bench, #Name, 0.5, 15, COUNTED(Name), MASKED(Name, To, T), FORMULA(__VA_ARGS__))

template <class T>
void TryNumbers(Bench& bench) {
  constexpr double kMost = std::is_integral_v<T> ? 30000 : 9;  // so that products of int16 wrap
  TRY(Add, kTensor, -kMost, kMost, x + y);
  TRY(Sub, kTensor, -kMost, kMost, x - y);
  TRY(Mul, kTensor, -kMost, kMost, x * y);
  TRY(Max, kTensor, -kMost, kMost, x > y ? x : y);
  TRY(Min, kTensor, -kMost, kMost, x < y ? x : y);
  TRY(Adds, kScalar, -kMost, kMost, x + y);
  TRY(Muls, kScalar, -kMost, kMost, x * y);
  TRY(Maxs, kScalar, -9, 9, x > y ? x : y);
  TRY(Mins, kScalar, -9, 9, x < y ? x : y);
  if constexpr (!std::is_same_v<T, int16_t>) TRY(Relu, kNone, -9, 9, x > 0 ? x : 0);
  if constexpr (!std::is_same_v<T, int32_t>) {
    TRY(AddRelu, kTensor, -9, 9, std::fmax(x + y, 0));
    TRY(SubRelu, kTensor, -9, 9, std::fmax(x - y, 0));
    using Narrower = std::conditional_t<sizeof(T) == 4, half, int8_t>;
    TRY_TO(Narrower, AddReluCast, kTensor, x + y);
    TRY_TO(Narrower, SubReluCast, kTensor, std::fmax(x - y, 0));
  }
}

template <class T>
void TryFloats(Bench& bench) {
  TRY(Div, kTensor, 1, 9, x / y);
  TRY(Abs, kNone, -9, 9, std::fabs(x));
  TRY(Exp, kNone, -9, 9, std::exp(x));
  TRY(Ln, kNone, 1, 9, std::log(x));
  TRY(Sqrt, kNone, 0, 9, std::sqrt(x));
  TRY(Rsqrt, kNone, 1, 9, 1 / std::sqrt(x));
  TRY(Reciprocal, kNone, 1, 9, 1 / x);
  TRY(LeakyRelu, kScalar, -9, 9, x < 0 ? x * y : x);
  TRY(FusedMulAdd, kTensor, 0, 1, (x * z) + y);
  TRY(MulAddRelu, kTensor, -0.5, 0.5, std::fmax((x * z) + y, 0));
  TRY_TO(float, Axpy, kScalar, (x * y) + z);
  TRY_TO(float, MulAddDst, kTensor, (x * y) + z);
  if constexpr (sizeof(T) == 2) TRY_TO(int8_t, MulCast, kTensor, x* y);
}

template <class T>
void TryBits(Bench& bench) {
  constexpr double kLeast = std::numeric_limits<T>::min();
  constexpr double kMost = std::numeric_limits<T>::max();
  TRY(ShiftLeft, kScalar, kLeast, kMost, x * std::exp2(y));
  TRY(ShiftRight, kScalar, kLeast, kMost, std::floor(x / std::exp2(y)));
  if constexpr (sizeof(T) == 2) {
    TRY(And, kTensor, kLeast, kMost, static_cast<int>(x) & static_cast<int>(y));
    TRY(Or, kTensor, kLeast, kMost, static_cast<int>(x) | static_cast<int>(y));
    TRY(Not, kNone, kLeast, kMost, -x - 1);
  }
}

/// Chooses between the two neighbours of a value. `is_even` says whether the lower one is even.
inline long double Chosen(long double value, long double low, long double high, bool is_even, RoundMode mode) {
  if (value == low || mode == RoundMode::CAST_FLOOR) return low;
  if (mode == RoundMode::CAST_CEIL) return high;
  if (mode == RoundMode::CAST_TRUNC) return value < 0 ? high : low;
  if (mode == RoundMode::CAST_ODD) return is_even ? high : low;
  if (value - low != high - value) return value - low < high - value ? low : high;
  if (mode == RoundMode::CAST_ROUND) return value < 0 ? low : high;
  return is_even ? low : high;
}

/// The distance between neighbours of a float type.
template <class T>
long double SpacingAt(long double value) {
  if (std::is_same_v<T, half>) return std::ldexp(1.0L, ::max(std::ilogb(value), -14) - 10);
  return std::ldexp(1.0L, ::max(std::ilogb(value), -126) - (sizeof(T) == 2 ? 7 : 23));
}

template <class T, class U>
T Converted(U given, RoundMode mode) {
  const long double value = std::is_integral_v<U> ? static_cast<long double>(given) : static_cast<float>(given);
  const long double step = std::is_integral_v<T> || std::is_same_v<T, U> ? 1 : SpacingAt<T>(value);
  const long double steps = std::floor(value / step);
  const long double result = Chosen(value, steps * step, (steps + 1) * step, std::fmod(steps, 2.0L) == 0, mode);
  if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(std::fmin(std::fmax(result, static_cast<long double>(std::numeric_limits<T>::min())),
                                    static_cast<long double>(std::numeric_limits<T>::max())));
  } else {
    return static_cast<float>(std::copysign(result, value));
  }
}

template <class T, class U>
void TryCast(Bench& bench, double most, RoundMode first, RoundMode last) {
  for (int round = 0; round < kRounds; ++round) {
    const int modes = static_cast<int>(last) - static_cast<int>(first) + 1;
    const auto mode = static_cast<RoundMode>(static_cast<int>(first) + (round % modes));
    bench.Fill<U>(1, std::is_unsigned_v<U> ? 0 : -most, most);
    bench.Upload();
    Reach reach = bench.AnyReach(::min(kLanes<T>, kLanes<U>));
    const Strides to = bench.AnyStrides<T>(reach, 1);
    const Strides from = bench.AnyStrides<U>(reach);
    if (reach.form == Reach::kCount) Cast(bench.Tensor<T>(0), bench.Tensor<U>(1), mode, reach.count);
    reach.Issue([&](auto sets, const auto& mask) {
      Cast<T, U, decltype(sets)::value>(bench.Tensor<T>(0), bench.Tensor<U>(1), mode, mask, reach.repeats,
                                        {to.block, from.block, to.repeat, from.repeat});
    });
    reach.ForEach([&](int number, int lane) {
      bench.Model<T>(0)[to.Element<T>(number, lane)] =
          Converted<T>(bench.Model<U>(1)[from.Element<U>(number, lane)], mode);
    });
    bench.Compare("Cast");
  }
}

inline void TryCasts(Bench& bench) {
  constexpr RoundMode kNone = RoundMode::CAST_NONE;
  constexpr RoundMode kRint = RoundMode::CAST_RINT;
  constexpr RoundMode kTrunc = RoundMode::CAST_TRUNC;
  TryCast<float, half>(bench, 60000, kNone, kNone);
  TryCast<int32_t, half>(bench, 900, kRint, kTrunc);
  TryCast<int16_t, half>(bench, 60000, kRint, kTrunc);
  TryCast<int8_t, half>(bench, 200, kNone, kTrunc);
  TryCast<uint8_t, half>(bench, 300, kNone, kTrunc);
  TryCast<half, float>(bench, 3000, kNone, RoundMode::CAST_ODD);
  TryCast<half, float>(bench, 1e-4, kNone, RoundMode::CAST_ODD);
  TryCast<bfloat16_t, float>(bench, 400, kRint, kTrunc);
  TryCast<float, float>(bench, 9, kRint, kTrunc);
  TryCast<int16_t, float>(bench, 40000, kRint, kTrunc);
  TryCast<int32_t, float>(bench, 3e9, kRint, kTrunc);
  TryCast<int64_t, float>(bench, 900, kRint, kTrunc);
  TryCast<float, bfloat16_t>(bench, 1e30, kNone, kNone);
  TryCast<int32_t, bfloat16_t>(bench, 90, kRint, kTrunc);
  TryCast<half, int8_t>(bench, 127, kNone, kNone);
  TryCast<half, uint8_t>(bench, 255, kNone, kNone);
  TryCast<half, int16_t>(bench, 32000, kNone, kTrunc);
  TryCast<float, int16_t>(bench, 32000, kNone, kNone);
  TryCast<float, int32_t>(bench, 1e8, kNone, kTrunc);
  TryCast<int16_t, int32_t>(bench, 50000, kNone, kNone);
  TryCast<int64_t, int32_t>(bench, 2e9, kNone, kNone);
  TryCast<float, int64_t>(bench, 9e18, kRint, kTrunc);
  TryCast<int32_t, int64_t>(bench, 4e9, kNone, kNone);

  // Half to int4 saturates, and back again is exact. The low half of a byte comes first.
  bench.Fill<half>(1, -12, 12);
  bench.Upload();
  Cast(bench.Tensor<int4b_t>(0), bench.Tensor<half>(1), kRint, 200);
  Cast(bench.Tensor<half>(2), bench.Tensor<int4b_t>(0), kNone, 200);
  for (int index = 0; index < 200; ++index) {
    const int value = ::max(::min(Converted<int32_t>(bench.Model<half>(1)[index], kRint), 7), -8);
    uint8_t& byte = bench.Model<uint8_t>(0)[index / 2];
    byte = index % 2 == 0 ? value & 15 : byte + ((value & 15) * 16);
    bench.Model<half>(2)[index] = value;
  }
  bench.Compare("Cast of int4");

  bench.Fill<int32_t>(1, -9000, 9000);
  bench.Upload();
  SetDeqScale(half(0.25));
  Cast(bench.Tensor<half>(0), bench.Tensor<int32_t>(1), kNone, 100);
  for (int index = 0; index < 100; ++index) bench.Model<half>(0)[index] = bench.Model<int32_t>(1)[index] / 4.0;
  bench.Compare("Cast with a scale");
}

template <class T, class Call>
void TryLibrary(Bench& bench, const char* name, double least, double most, Call call, Formula formula) {
  bench.Fill<T>(1, least, most);
  bench.Fill<T>(2, 1, 3);
  bench.Upload();
  const int count = bench.Between(1, 500);
  call(bench.Tensor<T>(0), bench.Tensor<T>(1), bench.Tensor<T>(2), bench.Tensor<uint8_t>(kRegions), count);
  for (int index = 0; index < count; ++index) {
    bench.Model<T>(0)[index] = Stored<T>(formula(bench.Model<T>(1)[index], bench.Model<T>(2)[index], 0));
  }
  bench.Compare<T>(name, kTolerance<T>);
}

#define TRY_CALL(call, least, most, ...)                                                                       \
  TryLibrary<T>(                                                                                               \
      bench, #call, least, most,                                                                               \
      [](auto to, auto from, [[maybe_unused]] auto other, [[maybe_unused]] auto scratch, int count) { call; }, \
      FORMULA(__VA_ARGS__))
#define TRY_FUNCTION(Name, least, most, ...) TRY_CALL(Name(to, from, scratch, count), least, most, __VA_ARGS__)

inline double Logistic(double x) { return 1 / (1 + std::exp(-x)); }
inline double TanhGelu(double x) { return x / 2 * (1 + std::tanh(std::sqrt(2 / M_PI) * (x + (0.044715 * x * x * x)))); }

template <class T>
void TryFunctions(Bench& bench) {
  TRY_FUNCTION(Sin, -9, 9, std::sin(x));
  TRY_FUNCTION(Cos, -9, 9, std::cos(x));
  TRY_FUNCTION(Tan, -1, 1, std::tan(x));
  TRY_FUNCTION(Asin, -1, 1, std::asin(x));
  TRY_FUNCTION(Acos, -1, 1, std::acos(x));
  TRY_FUNCTION(Atan, -9, 9, std::atan(x));
  TRY_FUNCTION(Sinh, -9, 9, std::sinh(x));
  TRY_FUNCTION(Cosh, -9, 9, std::cosh(x));
  TRY_FUNCTION(Tanh, -9, 9, std::tanh(x));
  TRY_FUNCTION(Asinh, -9, 9, std::asinh(x));
  TRY_FUNCTION(Acosh, 1, 9, std::acosh(x));
  TRY_FUNCTION(Atanh, -0.9, 0.9, std::atanh(x));
  TRY_FUNCTION(Erf, -3, 3, std::erf(x));
  TRY_FUNCTION(Erfc, -3, 3, 1 - std::erf(x));
  TRY_FUNCTION(Lgamma, 1, 9, std::log(std::tgamma(x)));
  TRY_FUNCTION(Log2, 1, 9, std::log(x) / std::log(2));
  TRY_FUNCTION(Sign, -9, 9, x == 0 ? 0 : x / std::fabs(x));
  TRY_FUNCTION(Floor, -9, 9, std::floor(x));
  TRY_FUNCTION(Ceil, -9, 9, std::ceil(x));
  TRY_FUNCTION(Round, -9, 9, std::rint(x));
  TRY_FUNCTION(Trunc, -9, 9, std::trunc(x));
  TRY_FUNCTION(Frac, -9, 9, std::fmod(x, 1));
  TRY_FUNCTION(Sigmoid, -9, 9, Logistic(x));
  TRY_FUNCTION(Gelu, -9, 9, TanhGelu(x));
  TRY_FUNCTION(FasterGelu, -9, 9, x * Logistic(1.702 * x));
  TRY_CALL(Log(to, from, count), 1, 9, std::log(x));
  TRY_CALL(Log10(to, from, count), 1, 9, std::log(x) / std::log(10));
  TRY_CALL(Silu(to, from, count), -9, 9, x * Logistic(x));
  TRY_CALL(Swish(to, from, count, 2), -9, 9, x * Logistic(2 * x));
  TRY_CALL(ClampMax(to, from, scratch, 2, count), -9, 9, std::fmin(x, 2));
  TRY_CALL(ClampMin(to, from, 2, count), -9, 9, std::fmax(x, 2));
  TRY_CALL(Power(to, from, other, count), 0, 9, std::pow(x, y));
  TRY_CALL(Power(to, from, 3, scratch, count), -9, 9, x * x * x);
  TRY_CALL(Power(to, 2, from, count), -9, 9, std::exp2(x));
  TRY_CALL(Fmod(to, from, other, scratch, count), -9, 9, x - (std::trunc(x / y) * y));
  TRY_CALL(ReGlu(to, other, from, count), -9, 9, y * std::fmax(x, 0));
  TRY_CALL(GeGLU(to, other, from, count), -9, 9, y * TanhGelu(x));
  TRY_CALL(SwiGLU(to, other, from, 2, count), -9, 9, y * x * Logistic(2 * x));
}

inline void TryWholeFunctions(Bench& bench) {
  {
    using T = int32_t;
    TRY_CALL(Power(to, from, other, count), -900, 900, std::pow(x, y));
  }
  using T = int16_t;
  TRY_CALL(Xor(to, from, other, count), -900, 900, static_cast<int>(x) ^ static_cast<int>(y));
}

#endif
