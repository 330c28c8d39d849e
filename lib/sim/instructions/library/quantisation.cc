// Quantisation, and the two ways back.

#include <algorithm>
#include <bit>
#include <cmath>

#include "lib/sim/instructions/instructions.h"
#include "lib/sim/instructions/library/call.h"

namespace tilecalc::sim {
namespace {

using enum Type;

struct TypesOfWay {
  Types sources;
  Types targets;
};

TypesOfWay types_of(const Core& core, Quantisation::Way way) {
  const Types reals = kFloatsAndBfloat16;
  const Types small = {kInt8, kHifloat8, kFloat8E4m3, kFloat8E5m2, kFloat4E2m1, kFloat4E1m2};
  if (way == Quantisation::kDequantise) return {core.is_950() ? Types{kInt32, kFloat32} : Types{kInt32}, reals};
  if (way == Quantisation::kAntiQuantise) {
    return core.is_950() ? TypesOfWay{small, reals} : TypesOfWay{{kInt8, kInt4}, {kFloat16, kBfloat16}};
  }
  return core.is_950() ? TypesOfWay{reals, small} : TypesOfWay{kFloats, {kInt8}};
}

/// The scales lie end to end, a row of them for each group of rows.
Layout factors_of(const Quantisation& given) {
  const auto [rows, columns] = given.sharing;
  const int64_t of_row = columns > 0 ? ceil_div(given.shape.columns, columns) : 1;
  return {{given.shape.rows, rows > 0 ? of_row : 0, std::max<int64_t>(rows, 1)},
          {given.shape.columns, columns > 0 ? 1 : 0, std::max<int64_t>(columns, 1)}};
}

/// A scale of 64 bits holds a float in its low half.
std::vector<float> scales_of(const View& scale, Type type) {
  if (type != kUint64) return scale.values();
  std::vector<float> scales;
  for (const int64_t bits : scale.values<int64_t>()) {
    scales.push_back(std::bit_cast<float>(static_cast<uint32_t>(bits)));
  }
  return scales;
}

/// The type to which each step is rounded.
Type steps_of(const Quantisation& given) {
  if (given.way == Quantisation::kQuantiseInHalf) return kFloat16;
  const Type outer = given.way == Quantisation::kQuantise ? given.source.type : given.target.type;
  const bool is_all_half = outer == kFloat16 && given.scale.tensor.type == kFloat16;
  return is_all_half && given.way != Quantisation::kDequantise ? kFloat16 : kFloat32;
}

/// A mode that the target's type lacks stands for its default. A value beyond the type's range saturates.
float quantised(float value, Type type, Rounding rounding) {
  const bool has_modes = type == kInt8 || bits_of(type) == 4;
  if (!has_modes || rounding > Rounding::kToZero) {
    rounding = type == kHifloat8 ? Rounding::kNearestAway : Rounding::kNone;
  }
  if (type == kInt8) return rounded(value, rounding);
  const float most = highest_small_float(type);
  return small_float_value(type, small_float_bits(type, std::clamp(value, -most, most), rounding));
}

}  // namespace

void execute(Core& core, const Quantisation& given) {
  const TypesOfWay types = types_of(core, given.way);
  LibraryCall call(core, given.name, given.source.type, types.sources);
  require_type(core, given.target.type, types.targets);
  core.require_range(given.shape.columns, 0, given.shape.pitch, "calCount");
  if (std::min(given.sharing.rows, given.sharing.columns) < 0) {
    core.stop(Hazard::kBadArgument, "{}'s groupSize is 0", given.name);
  }
  const bool is_quantising = given.way <= Quantisation::kQuantiseInHalf;
  const int64_t unit = given.way == Quantisation::kDequantise ? elements_of_block(given.target) : 1;
  const View& source = call.source(given.source, "src", layout_of(given.shape));
  const View& scale = call.source(given.scale, "scale", factors_of(given));
  const View& offset = call.source(given.offset, "offset", factors_of(given));
  const View& target =
      call.target(given.target, "dst", layout_of(with_pitch(given.shape, align_up(given.shape.pitch, unit))));
  // A half that comes from a byte is computed in place.
  const bool is_in_place = given.way == Quantisation::kAntiQuantise && given.target.type == kFloat16;
  if (!call.start(given.scratch, is_in_place ? 0 : kBlockBytes)) return;

  std::vector<float> values = source.values();
  const std::vector<float> scales = scales_of(scale, given.scale.tensor.type);
  const std::vector<float> offsets = offset.values();
  const auto step = std::bind_front(in_type, steps_of(given));
  for (size_t index = 0; index < values.size(); ++index) {
    float& value = values[index];
    if (is_quantising) {
      value = step(step(step(value) * step(scales[index])) + step(offsets[index]));
      value = quantised(value, given.target.type, given.rounding);
    } else {
      value = step(given.way == Quantisation::kDequantise ? value : value + offsets[index]) * scales[index];
    }
  }
  target.set(values);
}

}  // namespace tilecalc::sim
