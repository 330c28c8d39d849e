#include "ops/round/round.h"

#include <algorithm>
#include <cmath>

#include "ops/elementwise/reference.h"

namespace tilecalc::round_op {
namespace {

/// Further places change no float32 and no int32, and this many cannot overflow float64.
int64_t effective_decimals(const Problem& problem) { return std::clamp<int64_t>(problem.decimals, -200, 200); }

Expected round_integer(int64_t x, int64_t unit) {
  const int64_t magnitude = std::abs(x);
  int64_t quotient = magnitude / unit;
  const int64_t twice_rest = 2 * (magnitude % unit);
  if (twice_rest > unit || (twice_rest == unit && quotient % 2 == 1)) ++quotient;
  return {.value = static_cast<double>((x < 0 ? -quotient : quotient) * unit)};
}

/// The definition, and what a float32 product or quotient can do to it.
class FloatRounding {
 public:
  explicit FloatRounding(int64_t decimals)
      : scales_up_(decimals >= 0),
        scale_(std::pow(10.0, std::abs(decimals))),
        scale_is_float32_(std::abs(decimals) <= 10) {}

  Expected operator()(double x) const {
    if (!std::isfinite(x)) return {.value = x};
    const double scaled = scales_up_ ? x * scale_ : x / scale_;
    const double nearest = std::nearbyint(scaled);
    const double in_float32 = static_cast<float>(scaled);
    Expected expected{.value = unscaled(nearest)};
    if (scale_is_float32_ && (scales_up_ ? in_float32 == scaled : in_float32 * scale_ == x)) return expected;

    const double relative_error = scale_is_float32_ ? 0x1p-23 : 0x1p-21;
    expected.error = std::abs(expected.value) * relative_error;
    const double tie = std::floor(scaled) + 0.5;
    if (scale_is_float32_ ? in_float32 == tie : std::abs(scaled - tie) <= std::abs(scaled) * 0x1p-23) {
      const double neighbour = unscaled((2 * tie) - nearest);
      expected.error = std::max(expected.error, std::abs(neighbour) * relative_error);
      expected.alternatives = {{.value = neighbour, .error = expected.error}};
    }
    return expected;
  }

 private:
  double unscaled(double whole) const { return scales_up_ ? whole / scale_ : whole * scale_; }

  bool scales_up_;
  double scale_;
  bool scale_is_float32_;
};

}  // namespace

ValueRange input_range(const Problem& problem) {
  const double wanted = std::pow(10.0, 2 - effective_decimals(problem));
  double bound = std::clamp(wanted, 1.0, problem.dtype == Dtype::kFloat16 ? 3e4 : 1e38);
  if (problem.dtype == Dtype::kInt32) bound = std::clamp(wanted, 100.0, 2e9);
  return {.low = -bound, .high = bound};
}

Reference reference(const Problem& problem, const Tensor& x) {
  const int64_t decimals = effective_decimals(problem);
  if (problem.dtype != Dtype::kInt32) return elementwise::reference_from(x, FloatRounding(decimals));
  const int64_t unit = std::llround(std::pow(10.0, std::clamp<int64_t>(-decimals, 0, 10)));
  return elementwise::reference_from(x, [=](double value) { return round_integer(static_cast<int64_t>(value), unit); });
}

}  // namespace tilecalc::round_op
