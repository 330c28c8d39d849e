#include "lib/model/shape.h"

#include <algorithm>
#include <numeric>

#include "lib/base/format.h"
#include "lib/base/numbers.h"
#include "lib/base/range.h"

namespace tilecalc {

bool Shape::has_negative_extent() const {
  return std::ranges::any_of(*this, [](int64_t extent) { return extent < 0; });
}

int64_t Shape::elements() const { return std::accumulate(begin(), end(), int64_t{1}, saturating_multiply); }

bool Shape::agrees_with(const Shape& other) const {
  const auto is_scalar = [](const Shape& shape) { return shape == Shape() || shape == Shape{1}; };
  return *this == other || (is_scalar(*this) && is_scalar(other));
}

std::string to_text(const Shape& shape) { return fmt::format("[{}]", join_numbers(shape, ", ")); }

int64_t TensorType::bytes() const { return saturating_multiply(shape.elements(), element_size(dtype)); }

TensorType computable(const TensorType& type) {
  if (type.dtype <= Dtype::kBool) return type;
  const int64_t bytes = ceil_div(saturating_multiply(type.shape.elements(), element_bits(type.dtype)), 8);
  if (!to_text(type.dtype).starts_with("complex")) return {.shape = {bytes}, .dtype = Dtype::kUint8};
  const int64_t part = element_size(type.dtype) / 2;
  const Dtype wide = part == kFloatBytes ? Dtype::kFloat32 : Dtype::kFloat64;
  return {.shape = {bytes / part}, .dtype = part < kFloatBytes ? Dtype::kFloat16 : wide};
}

}  // namespace tilecalc
