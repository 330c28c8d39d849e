#include "ops/round/compute.h"

#include "ops/elementwise/mapping.h"

namespace tilecalc::round_op {

using elementwise::TileFunction;
using simd::Lanes;

TileFunction round_to_nearest() {
  return elementwise::mapping([](Lanes x) { return rint(x); });
}

TileFunction round_scaled_up(float scale) {
  return elementwise::mapping([=](Lanes x) { return rint(x * scale) / scale; });
}

TileFunction round_scaled_down(float scale) {
  return elementwise::mapping([=](Lanes x) { return rint(x / scale) * scale; });
}

TileFunction copy_integers() {
  return [](ReadView x, WriteView y, int64_t count, Stores /*stores*/) {
    std::copy_n(x.as<int32_t>(), count, y.as<int32_t>());
  };
}

// In float64 a quotient of two int32 values is a tie only if it truly is one, so the result is exact.
TileFunction round_integers(IntegerRounding rounding) {
  return [=](ReadView x, WriteView y, int64_t count, Stores /*stores*/) {
    constexpr int64_t kBatch = 256;
    using Wide = Eigen::Array<double, Eigen::Dynamic, 1, Eigen::ColMajor, kBatch>;
    const double unit = rounding.unit;
    for (int64_t first = 0; first < count; first += kBatch) {
      const int64_t size = std::min(kBatch, count - first);
      const Wide values = Eigen::ArrayXi::Map(x.as<int32_t>() + first, size).cast<double>();
      const Wide rounded = (values / unit).rint() * unit;
      const Wide kept =
          (values.abs() <= rounding.largest && rounded.abs() <= INT32_MAX).select(rounded, rounding.beyond);
      Eigen::ArrayXi::Map(y.as<int32_t>() + first, size) = kept.cast<int32_t>();
    }
  };
}

}  // namespace tilecalc::round_op
