#include "lib/sim/instructions/casts.h"

#include <algorithm>
#include <cmath>

#include "lib/model/convert.h"
#include "lib/sim/instructions/lanes.h"

namespace tilecalc::sim {
namespace {

/// The rounding modes of a pair of types. `kNone` is the same as `kNearestEven`.
enum class Modes : uint8_t { kOnlyNone, kAllButNone, kAll, kAllAndOdd, kIgnored };

struct Pair {
  Type source;
  Types targets;
  Modes modes;
};

using enum Type;

constexpr auto kPairs = std::to_array<Pair>({
    {kFloat16, {kFloat32}, Modes::kOnlyNone},
    {kFloat16, {kInt16, kInt32}, Modes::kAllButNone},
    {kFloat16, {kInt8, kUint8, kInt4}, Modes::kAll},
    {kFloat32, {kFloat16}, Modes::kAllAndOdd},
    {kFloat32, {kFloat32, kBfloat16, kInt16, kInt32, kInt64}, Modes::kAllButNone},
    {kBfloat16, {kFloat32}, Modes::kOnlyNone},
    {kBfloat16, {kInt32}, Modes::kAllButNone},
    {kInt4, {kFloat16}, Modes::kOnlyNone},
    {kInt8, {kFloat16}, Modes::kOnlyNone},
    {kUint8, {kFloat16}, Modes::kOnlyNone},
    {kInt16, {kFloat16}, Modes::kAll},
    {kInt16, {kFloat32}, Modes::kOnlyNone},
    {kInt32, {kFloat32}, Modes::kAll},
    {kInt32, {kFloat16}, Modes::kIgnored},
    {kInt32, {kInt16, kInt64}, Modes::kOnlyNone},
    {kInt64, {kFloat32}, Modes::kAllButNone},
    {kInt64, {kInt32}, Modes::kOnlyNone},
});

/// The 950 has these too.
constexpr auto kPairsOf950 = std::to_array<Pair>({
    {kInt4, {kInt16, kBfloat16}, Modes::kOnlyNone},
    {kInt8, {kInt16, kInt32}, Modes::kOnlyNone},
    {kUint8, {kUint16, kUint32}, Modes::kOnlyNone},
    {kInt16, {kInt4, kUint8, kInt32, kUint32}, Modes::kOnlyNone},
    {kUint16, {kUint8, kUint32}, Modes::kOnlyNone},
    {kInt32, {kUint8, kUint16}, Modes::kOnlyNone},
    {kUint32, {kUint8, kInt16, kUint16}, Modes::kOnlyNone},
    {kInt64, {kFloat64}, Modes::kAllButNone},
    {kFloat4E2m1, {kBfloat16}, Modes::kOnlyNone},
    {kFloat4E1m2, {kBfloat16}, Modes::kOnlyNone},
    {kFloat8E8m0, {kBfloat16}, Modes::kOnlyNone},
    {kFloat8E4m3, {kFloat32}, Modes::kOnlyNone},
    {kFloat8E5m2, {kFloat32}, Modes::kOnlyNone},
    {kHifloat8, kFloats, Modes::kOnlyNone},
    {kFloat16, {kHifloat8, kBfloat16}, Modes::kAllButNone},
    {kBfloat16, {kFloat4E2m1, kFloat4E1m2, kFloat16, kBfloat16}, Modes::kAllButNone},
    {kFloat16, {kFloat16}, Modes::kAllButNone},
    {kBfloat16, {kFloat8E8m0}, Modes::kIgnored},
    {kFloat32, {kHifloat8, kFloat8E4m3, kFloat8E5m2}, Modes::kAllButNone},
    {kFloat64, {kBfloat16, kFloat32, kInt32, kInt64}, Modes::kAllButNone},
    {kComplex32, {kComplex64}, Modes::kOnlyNone},
    {kComplex64, {kComplex32}, Modes::kAllAndOdd},
    {kComplex64, {kComplex64}, Modes::kAllButNone},
});

Modes modes_of(const Core& core, Type target, Type source) {
  for (const auto pairs :
       {std::span<const Pair>(kPairs), std::span(kPairsOf950).first(core.is_950() ? kPairsOf950.size() : 0)}) {
    for (const Pair& pair : pairs) {
      if (pair.source == source && pair.targets.has(target)) return pair.modes;
    }
  }
  core.stop(Hazard::kUnsupportedType, "this chip has no {} from {} to {}", core.name(), source, target);
}

/// Applies the core's modes. On the 950 they may overrule what the call says of saturation.
Cast cast_on(const Core& core, Cast cast) {
  if (cast.rounding == Rounding::kHybrid) core.refuse("RoundMode::CAST_HYBRID");
  const StateOf950& state = core.registers.of_950;
  if (state.has(StateOf950::kOverrulesCasts)) {
    cast.saturates = !state.has(is_float(part_of(cast.target)) ? StateOf950::kFloatsOverflow : StateOf950::kCastsWrap);
  }
  // A cast to a wider integer type saturates whatever the modes are, and one to float32 never does.
  const bool is_widened = !is_float(cast.target) && bits_of(cast.target) > bits_of(cast.source);
  cast.saturates = (cast.saturates || (is_widened && !is_float(cast.source))) && part_of(cast.target) != kFloat32;
  cast.keeps_nan = state.has(StateOf950::kKeepsNan) && is_small_float(cast.target);
  return cast;
}

/// Returns a value that the type holds. A `long double` holds any int64.
double rounded_to_type(long double value, Type type, Rounding rounding) {
  if (!std::isfinite(value) || value == 0) return static_cast<double>(value);
  const Dtype dtype = dtype_of(type);
  const double step = spacing(dtype, std::ldexp(1.0, std::ilogb(value)));
  const auto result = static_cast<double>(rounded(value / step, rounding) * step);
  if (std::abs(result) <= highest_finite(dtype)) return result;
  const bool stays_finite = rounding == Rounding::kToZero || rounding == Rounding::kOdd ||
                            rounding == (result > 0 ? Rounding::kDown : Rounding::kUp);
  return std::copysign(stays_finite ? highest_finite(dtype) : HUGE_VAL, result);
}

bool is_to_nearest_even(Rounding rounding) { return rounding <= Rounding::kNearestEven; }

void round_floats(std::span<float> values, const Cast& cast) {
  const bool gives_whole_numbers = !is_float(cast.target) || cast.target == cast.source;
  if (gives_whole_numbers && is_to_nearest_even(cast.rounding)) {
    for (float& value : values) value = std::nearbyint(value);
  } else if (gives_whole_numbers) {
    for (float& value : values) value = rounded(value, cast.rounding);
  } else if (is_small_float(cast.target)) {
    const Rounding rounding = cast.target == kHifloat8 ? Rounding::kNearestAway : cast.rounding;
    for (float& value : values) value = small_float_value(cast.target, small_float_bits(cast.target, value, rounding));
  } else if (!is_to_nearest_even(cast.rounding) && cast.target != kFloat32) {
    for (float& value : values) value = static_cast<float>(rounded_to_type(value, cast.target, cast.rounding));
  }
}

/// Keeps the low bits of a whole number. An infinity saturates all the same.
int64_t wrapped(float value, Type type) {
  if (!std::isfinite(value)) return saturated(value, limits_of(type));
  const auto low = static_cast<int64_t>(static_cast<uint64_t>(std::fmod(std::abs(value), 0x1p64F)));
  return value < 0 ? -low : low;
}

void convert_floats(const Cast& cast, std::span<float> values, std::byte* target) {
  if (cast.saturates && is_float(cast.target) && cast.target != kFloat8E8m0) {
    saturate(values, cast.target, cast.keeps_nan);
  }
  round_floats(values, cast);
  if (is_float(cast.target) || cast.saturates) return narrow(values, cast.target, target);
  Batch<int64_t> integers;
  std::ranges::transform(values, integers.begin(), [&](float value) { return wrapped(value, cast.target); });
  narrow(std::span(integers).first(values.size()), cast.target, target);
}

void convert_integers(const Cast& cast, std::span<int64_t> values, std::byte* target) {
  if (!is_float(cast.target)) {
    if (cast.saturates) saturate(values, cast.target);
    return narrow(values, cast.target, target);
  }
  Batch<float> floats;
  std::ranges::transform(values, floats.begin(), [&](int64_t value) {
    return is_to_nearest_even(cast.rounding) ? static_cast<float>(value) * cast.scale
                                             : static_cast<float>(rounded_to_type(value, cast.target, cast.rounding));
  });
  narrow(std::span(floats).first(values.size()), cast.target, target);
}

/// One of the two types is `double`, which the other loops cannot hold.
void convert_doubles(const Cast& cast, const std::byte* source, std::byte* target, int64_t count) {
  Batch<double> values;
  for (int64_t index = 0; index < count; ++index) {
    const long double value = cast.source == kFloat64
                                  ? static_cast<long double>(reinterpret_cast<const double*>(source)[index])
                                  : reinterpret_cast<const int64_t*>(source)[index];
    values.at(index) = is_float(cast.target) || cast.target == kFloat64
                           ? rounded_to_type(value, cast.target, cast.rounding)
                           : static_cast<double>(rounded(value, cast.rounding));
  }
  if (is_float(cast.target) || cast.target == kFloat64) {
    return write_doubles(std::span(values).first(count), {dtype_of(cast.target), target});
  }
  Batch<int64_t> integers;
  for (int64_t index = 0; index < count; ++index) {
    integers.at(index) = saturated(values.at(index), limits_of(cast.target));
  }
  narrow(std::span(integers).first(count), cast.target, target);
}

}  // namespace

Cast tensor_cast(const Core& core, Type target, Type source, Rounding rounding) {
  constexpr auto kNames = std::to_array<std::string_view>({"NONE", "RINT", "FLOOR", "CEIL", "ROUND", "TRUNC", "ODD"});
  const Modes modes = modes_of(core, target, source);
  const Cast cast = cast_on(core, {.target = target, .source = source, .rounding = rounding, .saturates = true});
  core.require_range(static_cast<int64_t>(rounding), 0, kNames.size() - 1, "roundMode");
  bool is_allowed = modes != Modes::kOnlyNone;
  if (rounding == Rounding::kNone) is_allowed = modes != Modes::kAllButNone;
  if (rounding == Rounding::kOdd) is_allowed = modes >= Modes::kAllAndOdd;
  if (is_allowed) return cast;
  core.stop(Hazard::kUnsupportedType, "this chip's Cast from {} to {} has no CAST_{}; use CAST_{}", source, target,
            kNames.at(static_cast<size_t>(rounding)), modes == Modes::kOnlyNone ? "NONE" : "RINT");
}

// The device's compiler checks the rounding mode, and a cast that loses nothing ignores it.
Cast register_cast(const Core& core, Type target, Type source, Rounding rounding, bool saturates) {
  modes_of(core, target, source);
  Cast cast = cast_on(core, {.target = target, .source = source, .rounding = rounding, .saturates = saturates});
  if (rounding > Rounding::kOdd) cast.rounding = Rounding::kNone;
  return cast;
}

void convert(const Cast& cast, const std::byte* source, std::byte* target, int64_t count) {
  if (cast.source == kFloat64 || cast.target == kFloat64) return convert_doubles(cast, source, target, count);
  if (kComplexes.has(cast.source)) {
    Cast of_parts = cast;
    of_parts.source = part_of(cast.source);
    of_parts.target = part_of(cast.target);
    std::array<float, 2 * kBatchLanes> parts;
    widen(of_parts.source, source, std::span(parts).first(2 * count));
    return convert_floats(of_parts, std::span(parts).first(2 * count), target);
  }
  if (is_float(cast.source)) {
    Batch<float> values;
    widen(cast.source, source, std::span(values).first(count));
    return convert_floats(cast, std::span(values).first(count), target);
  }
  Batch<int64_t> values;
  widen(cast.source, source, std::span(values).first(count));
  convert_integers(cast, std::span(values).first(count), target);
}

}  // namespace tilecalc::sim
