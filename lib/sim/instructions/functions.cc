// The arithmetic of the elementwise instructions. The library's functions are the C library's here, so they are at
// least as exact as a device's polynomials, and not equal to them in every bit.

#include "lib/sim/instructions/functions.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace tilecalc::sim {
namespace {

using Kind = FunctionFacts::Kind;

/// `Formula` takes the left value, the right one and the target's, or the first one or two of those. It sees them as
/// `Seen`.
template <class Value, class Formula, class Seen = Value>
void loop(std::span<Value> results, const Value* left, const Value* right, float scalar) {
  if constexpr (std::conjunction_v<std::is_same<Value, float>, std::is_invocable<Formula, Seen, Seen>>) {
    if (right == nullptr) {
      std::transform(left, left + results.size(), results.begin(), [=](float x) { return Formula()(x, scalar); });
      return;
    }
  }
  for (size_t index = 0; index < results.size(); ++index) {
    const auto x = static_cast<Seen>(left[index]);
    if constexpr (std::is_invocable_v<Formula, Seen>) {
      results[index] = Formula()(x);
    } else if constexpr (std::is_invocable_v<Formula, Seen, Seen>) {
      results[index] = Formula()(x, static_cast<Seen>(right[index]));
    } else if constexpr (std::is_invocable_v<Formula, Seen, Seen, Seen>) {
      results[index] = Formula()(x, static_cast<Seen>(right[index]), static_cast<Seen>(results[index]));
    } else {
      results[index] = Formula()(x, right[index], results[index], scalar);
    }
  }
}

template <class Formula>
constexpr FunctionFacts real(Function function, Formula /*formula*/, Kind kind = Kind::kPlain) {
  return {.function = function,
          .types = kFloats,
          .on_floats = loop<float, Formula>,
          .kind = kind,
          .is_unary = std::is_invocable_v<Formula, float>,
          .is_binary = std::is_invocable_v<Formula, float, float>};
}

template <class Formula>
constexpr FunctionFacts library(Function function, Formula formula) {
  return real(function, formula, Kind::kTakesScratch);
}

template <class Formula>
constexpr FunctionFacts with_integers(FunctionFacts facts, Types types, Formula /*formula*/) {
  facts.types = facts.types | types;
  facts.on_integers = loop<int64_t, Formula>;
  facts.on_unsigned = loop<int64_t, Formula, uint64_t>;
  facts.is_unary = std::is_invocable_v<Formula, int64_t>;
  return facts;
}

template <class Formula>
constexpr FunctionFacts whole(Function function, Types types, Formula formula, Kind kind = Kind::kPlain) {
  return with_integers({.function = function, .types = {}, .on_floats = nullptr, .kind = kind}, types, formula);
}

template <class Formula>
constexpr FunctionFacts mixed(Function function, Types integers, Formula formula) {
  return with_integers(real(function, formula), integers, formula);
}

template <class Formula, class Fused>
constexpr FunctionFacts multiply_add(Function function, Formula formula, Fused /*fused*/) {
  FunctionFacts facts = mixed(function, {}, formula);
  facts.kind = Kind::kReadsTarget;
  facts.fused = loop<float, Fused>;
  return facts;
}

/// The manual gives no quotient for a divisor of 0. Here it has every bit set.
template <class Value>
Value quotient(Value x, Value y) {
  if constexpr (std::is_integral_v<Value>) {
    if (y == 0) return ~Value();
    if (std::is_signed_v<Value> && y == ~Value()) return -x;
  }
  return x / y;
}

template <class Value>
Value magnitude(Value x) {
  if constexpr (std::is_floating_point_v<Value>) return std::abs(x);
  return std::max(x, -x);
}

template <class Value>
Value relu(Value x) {
  return folded(Fold::kMax, x, Value());
}

float sigmoid(float x) { return 1 / (1 + std::exp(-x)); }

/// CANN's `Gelu` is the approximation by tanh.
float gelu(float x) { return x * sigmoid(std::sqrt(8 / std::numbers::pi_v<float>) * (x + (0.044715F * x * x * x))); }

/// `FasterGeluV2` takes a clipped parabola for erf.
float parabolic_gelu(float x) {
  const float distance = std::min(std::abs(0.7071F * x), 1.769F) - 1.769F;
  return x * (std::copysign(0.5F - (0.1444F * distance * distance), x) + 0.5F);
}

/// Reflects a negative value, steps up to where the asymptotic series is exact enough, and sums that.
double digamma(double x) {
  if (x < 0 && x == std::floor(x)) return NAN;
  if (x < 0) return digamma(1 - x) - (std::numbers::pi / std::tan(std::numbers::pi * (x - std::floor(x))));
  if (x < 10) return digamma(x + 1) - (1 / x);
  const double square = 1 / (x * x);
  return std::log(x) - (0.5 / x) - (square * ((1.0 / 12) - (square * ((1.0 / 120) - (square / 252)))));
}

template <class Value>
Value shifted_right(Value x, int64_t bits) {
  return x >> std::clamp<int64_t>(bits, 0, 63) >> (bits > 63 ? 1 : 0);
}

uint64_t shifted_left(uint64_t x, int64_t bits) { return bits > 63 ? 0 : x << std::max<int64_t>(bits, 0); }

int64_t whole_power(int64_t base, int64_t exponent) {
  if (exponent < 0 && std::abs(base) != 1) return 0;
  uint64_t result = 1;
  auto factor = static_cast<uint64_t>(base);
  for (int64_t rest = std::abs(exponent); rest > 0; rest /= 2, factor *= factor) result *= rest % 2 != 0 ? factor : 1;
  return static_cast<int64_t>(result);
}

using enum Function;

constexpr auto kFunctions = std::to_array<FunctionFacts>({
    mixed(kAdd, kSignedIntegers, [](auto x, auto y) { return x + y; }),
    mixed(kSub, kSignedIntegers, [](auto x, auto y) { return x - y; }),
    mixed(kMul, kSignedIntegers, [](auto x, auto y) { return x * y; }),
    mixed(kDiv, {}, [](auto x, auto y) { return quotient(x, y); }),
    mixed(kMax, kSignedIntegers, [](auto x, auto y) { return folded(Fold::kMax, x, y); }),
    mixed(kMin, kSignedIntegers, [](auto x, auto y) { return folded(Fold::kMin, x, y); }),
    whole(kAnd, kShortIntegers, [](int64_t x, int64_t y) { return x & y; }),
    whole(kOr, kShortIntegers, [](int64_t x, int64_t y) { return x | y; }),
    whole(kNot, kShortIntegers, [](int64_t x) { return ~x; }),
    whole(kShiftLeft, kIntegers, [](int64_t x, int64_t bits) { return shifted_left(x, bits); }),
    whole(kShiftRight, kIntegers, [](auto x, int64_t bits) { return shifted_right(x, bits); }),
    whole(kShiftRightRounded, kIntegers,
          [](int64_t x, int64_t bits) {
            return shifted_right(x, bits) + (bits > 0 ? shifted_right(x, bits - 1) & 1 : 0);
          }),
    mixed(kAbs, {}, [](auto x) { return magnitude(x); }),
    mixed(kRelu, {Type::kInt32}, [](auto x) { return relu(x); }),
    real(kLeakyRelu, [](float x, float slope) { return x < 0 ? x * slope : x; }),
    real(kExp, [](float x) { return std::exp(x); }),
    real(kLn, [](float x) { return std::log(x); }),
    real(kSqrt, [](float x) { return std::sqrt(x); }),
    real(kRsqrt, [](float x) { return 1 / std::sqrt(x); }),
    mixed(kReciprocal, {}, [](auto x) { return quotient(decltype(x){1}, x); }),
    mixed(kAddRelu, {Type::kInt16}, [](auto x, auto y) { return relu(x + y); }),
    mixed(kSubRelu, {Type::kInt16}, [](auto x, auto y) { return relu(x - y); }),
    mixed(kAddReluCast, {Type::kInt16}, [](auto x, auto y) { return relu(x + y); }),
    mixed(kSubReluCast, {Type::kInt16}, [](auto x, auto y) { return relu(x - y); }),
    mixed(kMulCast, {}, [](auto x, auto y) { return x * y; }),
    multiply_add(
        kAxpy, [](auto x, auto y, auto target) { return (x * y) + target; },
        [](float x, float y, float target) { return std::fma(x, y, target); }),
    multiply_add(
        kMulAddDst, [](auto x, auto y, auto target) { return (x * y) + target; },
        [](float x, float y, float target) { return std::fma(x, y, target); }),
    multiply_add(
        kFusedMulAdd, [](auto x, auto y, auto target) { return (x * target) + y; },
        [](float x, float y, float target) { return std::fma(x, target, y); }),
    multiply_add(
        kMulAddRelu, [](auto x, auto y, auto target) { return relu((x * target) + y); },
        [](float x, float y, float target) { return relu(std::fma(x, target, y)); }),
    mixed(kNeg, {}, [](auto x) { return -x; }),
    mixed(kAbsSub, {}, [](auto x, auto y) { return magnitude(x - y); }),
    real(kExpSub, [](float x, float y) { return std::exp(x - y); }),

    library(kSin, [](float x) { return std::sin(x); }),
    library(kCos, [](float x) { return std::cos(x); }),
    library(kTan, [](float x) { return std::tan(x); }),
    library(kAsin, [](float x) { return std::asin(x); }),
    library(kAcos, [](float x) { return std::acos(x); }),
    library(kAtan, [](float x) { return std::atan(x); }),
    library(kSinh, [](float x) { return std::sinh(x); }),
    library(kCosh, [](float x) { return std::cosh(x); }),
    library(kTanh, [](float x) { return std::tanh(x); }),
    library(kAsinh, [](float x) { return std::asinh(x); }),
    library(kAcosh, [](float x) { return std::acosh(x); }),
    library(kAtanh, [](float x) { return std::atanh(x); }),
    library(kErf, [](float x) { return std::erf(x); }),
    library(kErfc, [](float x) { return std::erfc(x); }),
    library(kLgamma, [](float x) { return std::lgamma(x); }),
    real(kLog, [](float x) { return std::log(x); }),
    real(
        kLog2, [](float x) { return std::log2(x); }, Kind::kTakesScratchForHalf),
    real(kLog10, [](float x) { return std::log10(x); }),
    with_integers(library(kPower, [](float x, float y) { return std::pow(x, y); }), {Type::kInt32},
                  [](int64_t x, int64_t y) { return whole_power(x, y); }),
    library(kFmod, [](float x, float y) { return std::fmod(x, y); }),
    whole(
        kXor, kShortIntegers, [](int64_t x, int64_t y) { return x ^ y; }, Kind::kTakesScratch),
    with_integers(library(kSign, [](float x) { return x == 0 || std::isnan(x) ? 0.0F : std::copysign(1.0F, x); }), {},
                  [](int64_t x) { return std::clamp<int64_t>(x, -1, 1); }),
    real(
        kFloor, [](float x) { return std::floor(x); }, Kind::kTakesScratchForHalf),
    real(
        kCeil, [](float x) { return std::ceil(x); }, Kind::kTakesScratchForHalf),
    real(
        kRound, [](float x) { return std::nearbyint(x); }, Kind::kTakesScratchForHalf),
    real(
        kTrunc, [](float x) { return std::trunc(x); }, Kind::kTakesScratchForHalf),
    real(
        kFrac, [](float x) { return x - std::trunc(x); }, Kind::kTakesScratchForHalf),
    real(kClampMax, [](float x, float limit) { return x > limit ? limit : x; }),
    real(kClampMin, [](float x, float limit) { return x < limit ? limit : x; }),
    library(kHypot, [](float x, float y) { return std::hypot(x, y); }),
    library(kDigamma, [](float x) { return static_cast<float>(digamma(x)); }),
    library(kFasterGeluV2, [](float x) { return parabolic_gelu(x); }),
    library(kSigmoid, [](float x) { return sigmoid(x); }),
    real(kSilu, [](float x) { return x * sigmoid(x); }),
    real(kSwish, [](float x, float beta) { return x * sigmoid(beta * x); }),
    library(kGelu, [](float x) { return gelu(x); }),
    library(kFasterGelu, [](float x) { return x * sigmoid(1.702F * x); }),
    real(
        kReGlu, [](float x, float gate) { return x * relu(gate); }, Kind::kTakesScratchForHalf),
    real(
        kSwiGlu, [](float x, float gate, float /*target*/, float beta) { return x * gate * sigmoid(beta * gate); },
        Kind::kTakesScratchForHalf),
    library(kGeGlu, [](float x, float gate) { return x * gelu(gate); }),
});

static_assert(kFunctions.back().function == kGeGlu &&
              std::ranges::is_sorted(kFunctions, {}, &FunctionFacts::function) &&
              kFunctions.size() == static_cast<size_t>(kGeGlu) + 1);

}  // namespace

// The register API and the basic API differ in a few types. These are the types of either.
Types types_on_950(const FunctionFacts& facts) {
  constexpr Types kWide = kIntegers | kLongIntegers;
  constexpr Types kSigned = kSignedIntegers | Types{Type::kInt8, Type::kInt64};
  switch (facts.function) {
    case kAdd:
    case kSub: return kReals | kComplexes;
    case kMul: return kWords | kWide | kComplexes;
    case kDiv: return kFloats | kWide | kComplexes;
    case kMax:
    case kMin: return kReals;
    case kAnd:
    case kOr:
    case kXor:
    case kNot: return kReals | Types{Type::kBool};
    case kShiftLeft:
    case kShiftRight: return kBytes | kWide;
    case kAbs: return kFloats | kSigned | kComplexes;
    case kNeg:
    case kRelu:
    case kAbsSub:
    case kSign: return kFloats | kSigned;
    case kMulAddDst:
    case kFusedMulAdd:
    case kAxpy: return kWords | kWide;
    case kPower: return kWords | kBytes;
    case kHypot: return kFloatsAndBfloat16;
    default: return facts.on_integers != nullptr ? facts.types | kLongIntegers : facts.types;
  }
}

const FunctionFacts& facts_of(Function function) { return kFunctions.at(static_cast<size_t>(function)); }

}  // namespace tilecalc::sim
