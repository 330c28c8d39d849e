#include "lib/analysis/run/generate.h"

#include <algorithm>
#include <cmath>

#include "lib/base/error.h"
#include "lib/base/message.h"
#include "lib/model/convert.h"

namespace tilecalc {
namespace {

/// Moves the bounds inwards to values of the type, so that rounding cannot carry a value outside.
ValueRange representable(ValueRange range, Dtype dtype) {
  const double low = std::max(range.low, lowest_finite(dtype));
  const double high = std::min(range.high, highest_finite(dtype));
  const double low_step = spacing(dtype, low);
  const double high_step = spacing(dtype, high);
  const ValueRange inner{.low = std::ceil(low / low_step) * low_step, .high = std::floor(high / high_step) * high_step};
  if (inner.low <= inner.high) return inner;
  if (low > high || is_integer(dtype)) fail("the range [{}, {}] holds no {} value", range.low, range.high, dtype);
  return {.low = low, .high = high};  // a range such as [0.1, 0.1] gets the nearest value
}

}  // namespace

void generate(Tensor& tensor, ValueRange range, uint64_t seed, uint64_t stream, Threads& threads) {
  constexpr int64_t kPiece = 8192;
  const Dtype dtype = tensor.type().dtype;
  const ValueRange bounds = representable(range, dtype);
  const bool is_integral = is_integer(dtype);
  const double width = bounds.high - bounds.low + (is_integral ? 1 : 0);
  const uint64_t stream_seed = split_mix(seed, stream);
  threads.for_each_piece(tensor.elements(), kPiece, [&](Range piece) {
    std::vector<double> values(piece.size);
    for (int64_t i = 0; i < piece.size; ++i) {
      const double fraction = static_cast<double>(split_mix(stream_seed, piece.begin + i) >> 11U) * 0x1p-53;
      const double value = bounds.low + (width * fraction);
      values[i] = std::min(is_integral ? std::floor(value) : value, bounds.high);
    }
    tensor.write(piece.begin, values);
  });
}

}  // namespace tilecalc
