#include "ops/round/round.h"

#include <algorithm>
#include <cmath>

#include "ops/elementwise/reference.h"

namespace tilecalc::round_op {
namespace {

using elementwise::Answers;
using simd::Doubles;

/// Further places change no float32 and no int32, and this many cannot overflow float64.
int64_t effective_decimals(const Problem& problem) { return std::clamp<int64_t>(problem.decimals, -200, 200); }

/// Float64 holds every step exactly.
Doubles round_integers(Doubles x, double unit) {
  const Doubles below = simd::floor(x / unit);
  const Doubles twice_rest = 2 * (x - (below * unit));
  const simd::Mask is_odd = simd::floor(below / 2) != below / 2;
  const simd::Mask rounds_up = (twice_rest > unit) | ((twice_rest == unit) & is_odd);
  return (rounds_up ? below + 1 : below) * unit;
}

/// The definition, and what a float32 product or quotient can do to it.
class FloatRounding {
 public:
  explicit FloatRounding(int64_t decimals)
      : scales_up_(decimals >= 0),
        scale_(std::pow(10.0, std::abs(decimals))),
        scale_is_float32_(std::abs(decimals) <= 10) {}

  [[gnu::always_inline]] Answers operator()(Doubles x) const {
    const Doubles scaled = scale(x);
    const Doubles nearest = simd::rint(scaled);
    const Doubles value = unscaled(nearest);
    const Doubles in_float32 = simd::in_float32(scaled);
    const Doubles tie = simd::floor(scaled) + 0.5;
    simd::Mask is_rounded = simd::is_finite(x);
    if (scale_is_float32_) is_rounded &= scales_up_ ? in_float32 != scaled : in_float32 * scale_ != x;
    const simd::Mask is_tie =
        is_rounded & (scale_is_float32_ ? in_float32 == tie : simd::abs(scaled - tie) <= simd::abs(scaled) * 0x1p-23);
    Doubles size = is_rounded ? simd::abs(value) : 0;
    if (simd::any(is_tie)) size = is_tie ? simd::max(size, simd::abs(other_neighbour(scaled))) : size;
    return {.values = value, .errors = size * (scale_is_float32_ ? 0x1p-23 : 0x1p-21), .has_others = is_tie};
  }

  /// Where float32 makes a tie.
  std::array<Answer, 1> others_of(double x) const {
    return {{{.value = other_neighbour(scale(simd::all(x)))[0], .error = (*this)(simd::all(x)).errors[0]}}};
  }

 private:
  Doubles scale(Doubles x) const { return scales_up_ ? x * scale_ : x / scale_; }
  Doubles other_neighbour(Doubles scaled) const {
    return unscaled((2 * (simd::floor(scaled) + 0.5)) - simd::rint(scaled));
  }
  Doubles unscaled(Doubles whole) const { return scales_up_ ? whole / scale_ : whole * scale_; }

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
  if (decimals == 0 || (decimals > 0 && problem.dtype == Dtype::kInt32)) {
    return elementwise::exact_reference_from(x, [](Doubles values) { return simd::rint(values); });
  }
  if (problem.dtype != Dtype::kInt32) {
    const FloatRounding rounding(decimals);
    return elementwise::reference_from(x, rounding, std::bind_front(&FloatRounding::others_of, rounding));
  }
  const double unit = std::round(std::pow(10.0, std::min<int64_t>(-decimals, 10)));
  return elementwise::exact_reference_from(x, [=](Doubles values) { return round_integers(values, unit); });
}

}  // namespace tilecalc::round_op
