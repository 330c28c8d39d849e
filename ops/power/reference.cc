#include "ops/power/power.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "lib/model/convert.h"
#include "ops/elementwise/reference.h"

namespace tilecalc::power_op {
namespace {

using elementwise::Answers;
using simd::Doubles;

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kSmallestFloat32 = std::numeric_limits<float>::denorm_min();

/// CANN raises by exp(power·ln|base|). Where the base is zero or either number is not finite, that differs from C's
/// pow by convention alone, and either answer is right.
double by_convention(double base, double power) {
  if (base == 0) return power > 0 ? 0 : kInfinity;
  const double magnitude = std::exp(power * std::log(std::abs(base)));
  if (base > 0) return magnitude;
  return std::isfinite(power) ? magnitude * std::pow(-1.0, power) : std::numeric_limits<double>::quiet_NaN();
}

/// An ordinary value may be off by so many units of 2⁻²² of itself.
Answers with_error(Doubles value, Doubles units) {
  const Doubles error = simd::abs(value) * (0x1p-22 * units);
  return {.values = value, .errors = ((value != 0) & simd::is_finite(error)) ? error + kSmallestFloat32 : 0};
}

/// Raises bases that are known exactly, to a power of 1, 2 or 3.
template <int kPower>
struct ByProducts {
  Answers operator()(Doubles base) const {
    Doubles value = base;
    for (int factors = 1; factors < kPower; ++factors) value *= base;
    return with_error(value, simd::all(1));
  }
};

/// The same for any other power.
struct ByLogarithm {
  double power;
  double negative_factor = std::pow(-1.0, power);

  [[gnu::always_inline]] Answers operator()(Doubles base) const {
    const Doubles logarithm = power * simd::log(simd::abs(base));
    Doubles value;
    if (power == 0.5) {
      value = simd::sqrt(base);
    } else if (power == -1) {
      value = 1 / base;
    } else {
      value = simd::exp(logarithm) * (base < 0 ? negative_factor : simd::all(1));
    }
    if (const simd::Mask is_odd = ~(simd::abs(logarithm) < 700); simd::any(is_odd)) {
      value = by_library(is_odd, base, value);
    }
    return with_error(value, 1 + simd::abs(logarithm));
  }

  /// C's `pow` settles zeros, poles, the ends of the range, and what is not finite.
  [[gnu::noinline, gnu::cold]] Doubles by_library(simd::Mask is_odd, Doubles base, Doubles value) const {
    simd::for_each_set(is_odd, simd::kDoubles, [&](int64_t lane) { value[lane] = std::pow(base[lane], power); });
    return value;
  }
};

template <class Raise>
struct Definition {
  Attributes attributes;
  Raise raise;

  [[gnu::always_inline]] Answers operator()(Doubles x) const {
    const double power = attributes.power;
    const Doubles product = double{attributes.scale} * x;
    const Doubles base = product + double{attributes.shift};
    const Answers exact = raise(base);
    if (attributes.scale == 1 && attributes.shift == 0 && std::isfinite(power)) {
      return {exact.values, exact.errors, (x == 0) | ~simd::is_finite(x)};
    }

    // A kernel may round the base once, and PyTorch rounds the product too.
    const Doubles rounded_once = simd::in_float32(base);
    const Doubles product_error = simd::abs(simd::in_float32(product) - product);
    const Doubles size = simd::abs(base);
    const simd::Mask is_exact = (rounded_once == base) & (product_error == 0);
    const Doubles base_error = is_exact ? 0 : (size * 0x1p-24) + kSmallestFloat32 + product_error;
    const Doubles relative = base_error / size;
    // Near a pole, or under a huge power, an interval around the value would hold almost any number.
    const simd::Mask has_interval =
        (rounded_once != 0) & simd::is_finite(rounded_once) & (relative * std::max(std::abs(power), 1.0) < 0x1p-10);
    const Doubles spread = simd::abs(exact.values * power) * relative * (1 + 0x1p-9);
    return {.values = exact.values,
            .errors = (has_interval & simd::is_finite(exact.values)) ? exact.errors + spread : exact.errors,
            .has_others = ~has_interval};
  }

  std::vector<Answer> others_of(double x) const {
    const auto [power, scale, shift] = attributes;
    if (scale == 0 && !std::isfinite(x)) return {{.value = std::pow(double{shift}, power)}};
    const double product = scale * x;
    std::vector<Answer> others;
    for (const double rounded : {static_cast<float>(product + shift), static_cast<float>(product) + shift}) {
      const Answers raised = raise(simd::all(rounded));
      others.push_back({.value = raised.values[0], .error = raised.errors[0]});
      if (rounded == 0 || !std::isfinite(rounded) || !std::isfinite(power)) {
        others.push_back({.value = by_convention(rounded, power)});
      }
    }
    return others;
  }
};

template <class Raise>
Reference reference_by(Raise raise, const Attributes& attributes, const Tensor& x) {
  const Definition<Raise> definition{attributes, raise};
  return elementwise::reference_from(x, definition, std::bind_front(&Definition<Raise>::others_of, definition));
}

}  // namespace

ValueRange input_range(const Problem& problem) {
  constexpr ValueRange kAroundZero{.low = -2, .high = 2};
  const auto [power, scale, shift] = problem.attributes;
  const double zero_base_at = -double{shift} / scale;
  const bool in_reach = std::abs(zero_base_at) < highest_finite(problem.dtype) / 4;
  if (power == std::floor(power) || !in_reach) return kAroundZero;
  const double direction = scale > 0 ? 1 : -1;
  const double start = direction * std::max(direction * zero_base_at, kAroundZero.low);
  const double end = start + (direction * std::max(kAroundZero.high - kAroundZero.low, std::abs(start)));
  return {.low = std::min(start, end), .high = std::max(start, end)};
}

Reference reference(const Attributes& attributes, const Tensor& x) {
  const float power = attributes.power;
  if (power == 0) return elementwise::exact_reference_from(x, [](Doubles /*x*/) { return simd::all(1); });
  if (power == 1) return reference_by(ByProducts<1>(), attributes, x);
  if (power == 2) return reference_by(ByProducts<2>(), attributes, x);
  if (power == 3) return reference_by(ByProducts<3>(), attributes, x);
  return reference_by(ByLogarithm{power}, attributes, x);
}

}  // namespace tilecalc::power_op
