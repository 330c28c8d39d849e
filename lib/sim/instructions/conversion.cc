// `Cast`.

#include <algorithm>
#include <cmath>

#include "lib/model/convert.h"
#include "lib/sim/instructions/instructions.h"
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

void check_pair(const Core& core, Type source, Type target, Rounding rounding) {
  constexpr auto kNames = std::to_array<std::string_view>({"NONE", "RINT", "FLOOR", "CEIL", "ROUND", "TRUNC", "ODD"});
  const auto* const pair =
      std::ranges::find_if(kPairs, [&](const Pair& each) { return each.source == source && each.targets.has(target); });
  if (pair == kPairs.end()) core.stop(Hazard::kUnsupportedType, "this chip has no Cast from {} to {}", source, target);
  core.require_range(static_cast<int64_t>(rounding), 0, kNames.size() - 1, "roundMode");
  bool is_allowed = pair->modes != Modes::kOnlyNone;
  if (rounding == Rounding::kNone) is_allowed = pair->modes != Modes::kAllButNone;
  if (rounding == Rounding::kOdd) is_allowed = pair->modes >= Modes::kAllAndOdd;
  if (is_allowed) return;
  core.stop(Hazard::kUnsupportedType, "this chip's Cast from {} to {} has no CAST_{}; use CAST_{}", source, target,
            kNames.at(static_cast<size_t>(rounding)), pair->modes == Modes::kOnlyNone ? "NONE" : "RINT");
}

/// Returns a value that the type holds. A `long double` holds any int64.
float rounded_to_type(long double value, Type type, Rounding rounding) {
  if (!std::isfinite(value) || value == 0) return static_cast<float>(value);
  const Dtype dtype = dtype_of(type);
  const double step = spacing(dtype, std::ldexp(1.0, std::ilogb(value)));
  const auto result = static_cast<double>(rounded(value / step, rounding) * step);
  if (std::abs(result) <= highest_finite(dtype)) return static_cast<float>(result);
  const bool stays_finite = rounding == Rounding::kToZero || rounding == Rounding::kOdd ||
                            rounding == (result > 0 ? Rounding::kDown : Rounding::kUp);
  return static_cast<float>(std::copysign(stays_finite ? highest_finite(dtype) : HUGE_VAL, result));
}

bool is_to_nearest_even(Rounding rounding) { return rounding <= Rounding::kNearestEven; }

void convert_floats(std::span<float> values, const Conversion& call) {
  const bool gives_whole_numbers = !is_float(call.target.type) || call.target.type == call.source.type;
  if (gives_whole_numbers && is_to_nearest_even(call.rounding)) {
    for (float& value : values) value = std::nearbyint(value);
  } else if (gives_whole_numbers) {
    for (float& value : values) value = rounded(value, call.rounding);
  } else if (!is_to_nearest_even(call.rounding)) {
    for (float& value : values) value = rounded_to_type(value, call.target.type, call.rounding);
  }
}

float converted_integer(int64_t value, const Conversion& call, float scale) {
  if (call.source.type == kInt32 && call.target.type == kFloat16) return static_cast<float>(value) * scale;
  return is_to_nearest_even(call.rounding) ? static_cast<float>(value)
                                           : rounded_to_type(value, call.target.type, call.rounding);
}

}  // namespace

int64_t execute(Core& /*core*/, const NumberConversion& call) {
  return static_cast<int64_t>(scalar_of(value_at<float>(call.source, &call.value), call.target).bytes);
}

void execute(Core& core, const Conversion& call) {
  core.begin("Cast", Pipe::kV);
  check_pair(core, call.source.type, call.target.type, call.rounding);
  const Lanes lanes(core, call.extent, std::max(call.target.bits, call.source.bits));
  if (lanes.count() == 0) return;
  const std::optional<Scalar> scale = core.registers.dequant_scale;
  if (call.source.type == kInt32 && call.target.type == kFloat16 && !scale) {
    core.stop(Hazard::kBadArgument, "Cast from int32_t to half multiplies by a scale, and SetDeqScale has set none");
  }
  const Local target = lanes.operand(call.target, "dst");
  const Local source = lanes.operand(call.source, "src");
  lanes.read(source);
  lanes.write(target);
  if (core.is_dry()) return;

  Batch<float> floats;
  Batch<int64_t> integers;
  const float factor = scale ? value_at<float>(kFloat16, &*scale) : 1;
  lanes.for_each_batch(target, {&source}, [&](Range batch) {
    if (is_float(source.type)) {
      convert_floats(lanes.load(source, batch, floats), call);
    } else if (const std::span<int64_t> values = lanes.load(source, batch, integers); is_float(target.type)) {
      std::ranges::transform(values, floats.begin(),
                             [&](int64_t value) { return converted_integer(value, call, factor); });
    } else {
      const auto [least, most] = limits_of(target.type);
      for (int64_t& value : values) value = std::clamp(value, least, most);
      return lanes.store(values, batch, target);
    }
    lanes.store(std::span(floats).first(batch.size), batch, target);
  });
}

}  // namespace tilecalc::sim
