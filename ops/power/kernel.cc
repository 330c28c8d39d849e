#include "ops/power/power.h"

#include <limits>

#include "ops/elementwise/mapping.h"

namespace tilecalc::power_op {
namespace {

using simd::Lanes;

/// y = raise(x·scale + shift)
template <class Function>
elementwise::TileFunction of_base(const PowerTiling& tiling, Function raise) {
  return elementwise::mapping([scale = tiling.scale, shift = tiling.shift, raise](Lanes x) {
    return raise(fused_multiply_add(x, scale, shift));
  });
}

/// `raise` takes the base's magnitude, which is not 0.
template <class Function>
elementwise::TileFunction of_magnitude(const PowerTiling& tiling, float at_zero, Function raise) {
  return of_base(tiling, [negative_factor = tiling.negScalar, at_zero, raise](Lanes base) {
    if (!any(~(Lanes(0) < base))) return raise(base);
    // Zeros are common after an activation, and would take the logarithm's slow path.
    const Lanes is_zero = equal(base, 0);
    const Lanes magnitude = raise(select(is_zero, 1, abs(base)));
    return select(is_zero, at_zero, select(Lanes(0) < base, magnitude, magnitude * negative_factor));
  });
}

/// The graph takes exp(power·ln|base|). A root or a quotient gives the same power sooner, and with less error.
elementwise::TileFunction generic_power(const PowerTiling& tiling, float at_zero) {
  const float power = tiling.power;
  if (power == 0.5F) return of_magnitude(tiling, at_zero, [](Lanes size) { return sqrt(size); });
  if (power == -0.5F) return of_magnitude(tiling, at_zero, [](Lanes size) { return 1 / sqrt(size); });
  if (power == -1) return of_magnitude(tiling, at_zero, [](Lanes size) { return 1 / size; });
  return of_magnitude(tiling, at_zero, [=](Lanes size) { return exp(log(size) * power); });
}

elementwise::TileFunction tile_function(Recipe recipe, const PowerTiling& tiling) {
  switch (recipe) {
    case Recipe::kAllZeros: return elementwise::fill_with(0);
    case Recipe::kBroadcastScalar: return elementwise::fill_with(tiling.scale);
    case Recipe::kLinear: return of_base(tiling, [](Lanes base) { return base; });
    case Recipe::kSquare: return of_base(tiling, [](Lanes base) { return base * base; });
    case Recipe::kCube: return of_base(tiling, [](Lanes base) { return base * base * base; });
    case Recipe::kGenericPowPos: return generic_power(tiling, 0);
    case Recipe::kGenericPowNeg: return generic_power(tiling, std::numeric_limits<float>::infinity());
  }
  throw std::logic_error("the key names no strategy of Power");
}

}  // namespace

void kernel(Launch& launch, const Plan& plan) {
  const auto tiling = plan.data.as<PowerTiling>();
  elementwise::map_tiles(
      launch, [&](Core& core) { return elementwise::tile_run(tiling.baseTiling, core.index()); },
      tile_function(recipe_in(plan), tiling));
}

}  // namespace tilecalc::power_op
