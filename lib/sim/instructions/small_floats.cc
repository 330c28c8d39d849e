#include "lib/sim/instructions/small_floats.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <utility>
#include <vector>

namespace tilecalc::sim {
namespace {

constexpr int kCodes = 256;
constexpr int kE8m0Bias = 127;

/// The magnitude of a code without its sign, as if no code stood for infinity or NaN.
float plain_magnitude(int code, int fraction_bits, int bias) {
  const int exponent = code >> fraction_bits;
  const int significand = (code & ((1 << fraction_bits) - 1)) + (exponent > 0 ? 1 << fraction_bits : 0);
  return std::ldexp(static_cast<float>(significand), std::max(exponent, 1) - bias - fraction_bits);
}

/// A prefix gives the exponent's width. The exponent has a sign, and then a magnitude whose leading 1 is implied.
float hifloat_magnitude(int code) {
  if (code < 8) return code == 0 ? 0 : std::ldexp(1.0F, code - 23);
  const int width = code < 32 ? code / 16 : (code / 32) + 1;
  const int fraction_bits = std::min(3, 5 - width);
  const int field = (code >> fraction_bits) & ((1 << width) - 1);
  const int top = (1 << width) / 2;
  const int exponent = field >= top ? -field : field + top;
  return std::ldexp(static_cast<float>((code & ((1 << fraction_bits) - 1)) + (1 << fraction_bits)),
                    exponent - fraction_bits);
}

struct Step {
  float magnitude;
  uint8_t code;
};

struct Encoding {
  uint8_t sign = 0;
  uint8_t nan = 0;
  bool can_overflow = false;  // the last step is then infinity or NaN, in the place of the next finite value
  std::vector<Step> steps{};  // in ascending order
  std::array<float, kCodes> values{};
};

template <class Magnitude>
Encoding encoding_with(uint8_t sign, uint8_t nan, int overflow, float overflow_value, Magnitude magnitude_of) {
  Encoding encoding{.sign = sign, .nan = nan, .can_overflow = std::cmp_less(overflow, sign)};
  encoding.values.fill(NAN);
  for (int code = 0; std::cmp_less(code, sign); ++code) {
    const float magnitude = magnitude_of(code);
    if (encoding.can_overflow && magnitude > magnitude_of(overflow)) continue;
    encoding.steps.push_back({.magnitude = magnitude, .code = static_cast<uint8_t>(code)});
    encoding.values.at(code) = code == overflow ? overflow_value : magnitude;
    encoding.values.at(code + sign) = -encoding.values.at(code);
  }
  if (encoding.can_overflow) encoding.values.at(nan) = NAN;
  std::ranges::sort(encoding.steps, {}, &Step::magnitude);
  return encoding;
}

const Encoding& encoding_of(Type type) {
  static const std::array encodings = {
      encoding_with(0x80, 0x80, 0x6F, INFINITY, hifloat_magnitude),
      encoding_with(0x80, 0x7F, 0x7F, NAN, [](int code) { return plain_magnitude(code, 3, 7); }),
      encoding_with(0x80, 0x7F, 0x7C, INFINITY, [](int code) { return plain_magnitude(code, 2, 15); }),
      Encoding(),  // fp8_e8m0_t needs no table
      encoding_with(8, 0, kCodes, 0, [](int code) { return plain_magnitude(code, 1, 1); }),
      encoding_with(8, 0, kCodes, 0, [](int code) { return plain_magnitude(code, 2, 1); }),
  };
  return encodings.at(static_cast<size_t>(type) - static_cast<size_t>(Type::kHifloat8));
}

/// The value's magnitude lies between the two steps.
bool rounds_away_from_zero(float value, Step lower, Step upper, Rounding rounding) {
  const float middle = (lower.magnitude + upper.magnitude) / 2;
  switch (rounding) {
    case Rounding::kDown: return value < 0;
    case Rounding::kUp: return value > 0;
    case Rounding::kToZero: return false;
    case Rounding::kOdd: return lower.code % 2 == 0;
    case Rounding::kNearestAway: return std::abs(value) >= middle;
    default: return std::abs(value) > middle || (std::abs(value) == middle && lower.code % 2 != 0);
  }
}

}  // namespace

float small_float_value(Type type, uint8_t bits) {
  if (type == Type::kFloat8E8m0) return bits == UINT8_MAX ? NAN : std::ldexp(1.0F, bits - kE8m0Bias);
  return encoding_of(type).values.at(bits);
}

uint8_t small_float_bits(Type type, float value, Rounding rounding) {
  if (type == Type::kFloat8E8m0) {
    return std::isinf(value) ? UINT8_MAX - 1 : static_cast<uint8_t>(std::bit_cast<uint32_t>(value) >> 23U);
  }
  const Encoding& encoding = encoding_of(type);
  if (std::isnan(value)) return encoding.nan;
  const auto upper = std::ranges::upper_bound(encoding.steps, std::abs(value), {}, &Step::magnitude);
  const Step lower = *(upper - 1);
  const bool is_between = upper != encoding.steps.end() && lower.magnitude != std::abs(value);
  const uint8_t code = is_between && rounds_away_from_zero(value, lower, *upper, rounding) ? upper->code : lower.code;
  // hifloat8_t has one zero, since its NaN takes the place of the negative one.
  return std::signbit(value) && (code != 0 || type != Type::kHifloat8) ? code | encoding.sign : code;
}

float highest_small_float(Type type) {
  if (type == Type::kFloat8E8m0) return std::ldexp(1.0F, kE8m0Bias);
  const Encoding& encoding = encoding_of(type);
  return (encoding.steps.end() - (encoding.can_overflow ? 2 : 1))->magnitude;
}

}  // namespace tilecalc::sim
