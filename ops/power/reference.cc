#include "ops/power/power.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "lib/model/convert.h"
#include "ops/elementwise/reference.h"

namespace tilecalc::power_op {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kSmallestFloat32 = std::numeric_limits<float>::denorm_min();

/// CANN raises by exp(power·ln|base|). Where the base is zero or either number is not finite, that differs from C's
/// pow by convention alone, and either answer is right.
double by_logarithm(double base, double power) {
  if (base == 0) return power > 0 ? 0 : kInfinity;
  const double magnitude = std::exp(power * std::log(std::abs(base)));
  if (base > 0) return magnitude;
  return std::isfinite(power) ? magnitude * std::pow(-1.0, power) : std::numeric_limits<double>::quiet_NaN();
}

/// For a power of 1, 2 or 3, at a tenth of the cost of `pow`.
double by_multiplying(double base, double power) { return base * (power > 1 ? base : 1) * (power > 2 ? base : 1); }

/// The power of a base that is known exactly.
Answer raised(double base, double power) {
  const bool by_products = power == 1 || power == 2 || power == 3;
  const double value = by_products ? by_multiplying(base, power) : std::pow(base, power);
  const double magnitude = std::abs(value);
  if (magnitude == 0 || !std::isfinite(magnitude) || !std::isfinite(power)) return {.value = value};
  const double relative_error = 0x1p-22 * (by_products ? 1 : 1 + std::abs(std::log(magnitude)));
  return {.value = value, .error = (magnitude * relative_error) + kSmallestFloat32};
}

Expected expected_of(double x, const Attributes& attributes) {
  const double power = attributes.power;
  if (power == 0) return {.value = 1};
  const double product = attributes.scale * x;
  const double base = product + attributes.shift;
  const auto [value, error] = raised(base, power);
  Expected expected{.value = value, .error = error};
  if (attributes.scale == 0 && !std::isfinite(x)) {
    expected.alternatives.push_back({.value = std::pow(double{attributes.shift}, power)});
    return expected;
  }

  // A kernel may round the base once, and PyTorch rounds the product too.
  const double rounded_once = static_cast<float>(base);
  const double rounded_twice = static_cast<float>(product) + attributes.shift;
  const auto is_special = [&](double each) { return each == 0 || !std::isfinite(each) || !std::isfinite(power); };
  const double product_error = std::abs(static_cast<float>(product) - product);
  const double sum_error =
      rounded_once == base && product_error == 0 ? 0 : (std::abs(base) * 0x1p-24) + kSmallestFloat32;
  const double relative = (sum_error + product_error) / std::abs(base);
  if (!is_special(rounded_once) && relative * std::max(1.0, std::abs(power)) < 0x1p-10) {
    if (std::isfinite(value)) expected.error += std::abs(value * power) * relative * (1 + 0x1p-9);
    return expected;
  }
  // Near a pole, or under a huge power, an interval around the value would hold almost any number.
  for (const double rounded : {rounded_once, rounded_twice}) {
    expected.alternatives.push_back(raised(rounded, power));
    if (is_special(rounded)) expected.alternatives.push_back({.value = by_logarithm(rounded, power)});
  }
  return expected;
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
  return elementwise::reference_from(x, [=](double value) { return expected_of(value, attributes); });
}

}  // namespace tilecalc::power_op
