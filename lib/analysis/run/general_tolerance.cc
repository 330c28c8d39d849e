#include "lib/analysis/run/general_tolerance.h"

#include <algorithm>
#include <cmath>

namespace tilecalc {
namespace {

double fraction_for(Dtype dtype) {
  if (dtype == Dtype::kBfloat16) return 0x1p-7;
  if (dtype == Dtype::kFloat16) return 0x1p-9;
  return is_integer(dtype) ? 0 : 0x1p-14;
}

/// Returns the median size of a sample, without zeros. A mean would let a few huge values excuse all the others.
double typical_size(const Tensor& tensor) {
  constexpr int64_t kSample = 1021;  // a prime, so that the sample does not follow a column
  std::vector<double> sizes;
  const int64_t count = std::min(kSample, tensor.elements());
  for (int64_t index = 0; index < count; ++index) {
    const double size = std::abs(tensor.read(index * tensor.elements() / count, 1).front());
    if (std::isfinite(size) && size > 0) sizes.push_back(size);
  }
  if (sizes.empty()) return 0;
  const auto middle = sizes.begin() + ((std::ssize(sizes) - 1) / 2);
  std::ranges::nth_element(sizes, middle);
  return *middle;
}

}  // namespace

OutputReference with_general_tolerance(const Tensor& wanted, Dtype output, std::span<const Tensor> inputs) {
  double fraction = fraction_for(output);
  for (const Tensor& input : inputs) {
    if (fraction > 0 && input.elements() > 0) fraction = std::max(fraction, fraction_for(input.type().dtype));
  }
  return [&wanted, fraction, typical = typical_size(wanted)](const Runs& run, Expected& expected) {
    const std::span<double> values = std::span(expected.values).first(run.length);
    wanted.read(run.starts.front(), values);
    std::ranges::transform(values, expected.errors.begin(),
                           [=](double value) { return fraction * (std::abs(value) + typical); });
    if (!expected.golden_errors.empty()) expected.golden_errors = expected.errors;
  };
}

}  // namespace tilecalc
