#include "tilecalc/ops_base/bfloat16.h"
#include "tilecalc/ops_base/fp16.h"

namespace tilecalc_host {
namespace {

constexpr uint16_t kSignBit = 0x8000;

struct ShortFloat {
  int fraction_bits;
  int lowest_exponent;
  uint16_t infinity;
};

constexpr ShortFloat kFloat16{10, -14, 0x7C00};
constexpr ShortFloat kBfloat16{7, -126, 0x7F80};

/// Rounds to nearest even, and caps the bits at `limit`. A fraction that rounds up to 2 carries into the exponent.
uint16_t Narrow(double value, const ShortFloat& format, uint16_t limit) {
  double bits = limit;
  if (std::isfinite(value)) {
    const int exponent = std::max(std::ilogb(value), format.lowest_exponent);
    bits = std::ldexp(exponent - format.lowest_exponent, format.fraction_bits) +
           std::nearbyint(std::ldexp(std::fabs(value), format.fraction_bits - exponent));
  }
  return static_cast<uint16_t>(std::min<double>(bits, limit)) | (std::signbit(value) ? kSignBit : 0);
}

float Widen(uint16_t bits, const ShortFloat& format) {
  const int magnitude = bits & ~kSignBit;
  const int steps = std::max((magnitude >> format.fraction_bits) - 1, 0);
  const auto significand = static_cast<float>(magnitude - (steps << format.fraction_bits));
  float value = std::ldexp(significand, steps + format.lowest_exponent - format.fraction_bits);
  if (magnitude >= format.infinity) value = magnitude == format.infinity ? INFINITY : NAN;
  return (bits & kSignBit) != 0 ? -value : value;
}

}  // namespace

uint16_t ToFloat16(double value) { return Narrow(value, kFloat16, kFloat16.infinity - 1); }

uint16_t ToBfloat16(double value) {
  constexpr uint16_t kQuietNan = 0x7FC0;
  return Narrow(value, kBfloat16, std::isnan(value) ? kQuietNan : kBfloat16.infinity);
}

float FromFloat16(uint16_t bits) { return Widen(bits, kFloat16); }
float FromBfloat16(uint16_t bits) { return Widen(bits, kBfloat16); }

}  // namespace tilecalc_host
