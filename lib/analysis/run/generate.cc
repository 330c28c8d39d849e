#include "lib/analysis/run/generate.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "lib/base/error.h"
#include "lib/base/message.h"
#include "lib/base/system/caches.h"
#include "lib/model/convert.h"
#include "lib/tiling/split.h"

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

/// The compiler vectorises this where a vector can multiply 64 bits.
void draw(std::span<double> values, uint64_t seed, int64_t first, ValueRange bounds, double width) {
  for (int64_t i = 0; i < std::ssize(values); ++i) {
    const auto bits = static_cast<int64_t>(split_mix(seed, first + i) >> 11U);
    values[i] = std::min(bounds.low + (width * (static_cast<double>(bits) * 0x1p-53)), bounds.high);
  }
}

}  // namespace

void generate(Tensor& tensor, ValueRange range, uint64_t seed, uint64_t stream, Threads& threads) {
  constexpr int64_t kPiece = 65536;
  constexpr int64_t kBatch = 512;
  const Dtype dtype = tensor.type().dtype;
  const ValueRange bounds = representable(range, dtype);
  const bool is_integral = is_integer(dtype);
  const double width = bounds.high - bounds.low + (is_integral ? 1 : 0);
  const uint64_t stream_seed = split_mix(seed, stream);
  threads.for_each_piece(tensor.elements(), kPiece, [&](Range piece) {
    alignas(kCacheLineBytes) std::array<double, kBatch> room;
    for (const Range batch : pieces_of(piece, kBatch)) {
      const std::span<double> values = std::span(room).first(batch.size);
      draw(values, stream_seed, batch.begin, bounds, width);
      if (is_integral) std::ranges::transform(values, values.begin(), [](double value) { return std::floor(value); });
      tensor.write(batch.begin, values);
    }
  });
}

}  // namespace tilecalc
