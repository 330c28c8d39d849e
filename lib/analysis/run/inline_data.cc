#include "lib/analysis/run/inline_data.h"

#include <cmath>

#include "lib/base/error.h"
#include "lib/base/message.h"
#include "lib/model/convert.h"

namespace tilecalc {
namespace {

bool fits(double value, Dtype dtype) {
  if (dtype != Dtype::kInt32) return std::isfinite(value) == std::isfinite(simd::rounded_to(dtype, value));
  return value == std::floor(value) && simd::lowest_finite(dtype) <= value && value <= simd::highest_finite(dtype);
}

}  // namespace

void write_inline_data(std::span<const double> values, Tensor& tensor) {
  const TensorType& type = tensor.type();
  if (std::ssize(values) != tensor.elements()) {
    fail("data has {}, and shape {} needs {}", count_of(std::ssize(values), "value"), type.shape, tensor.elements());
  }
  for (size_t index = 0; index < values.size(); ++index) {
    if (!fits(values[index], type.dtype)) {
      fail("element {} of data is {}, which {} cannot hold", index, values[index], type.dtype);
    }
  }
  tensor.write(0, values);
}

}  // namespace tilecalc
