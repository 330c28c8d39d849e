#include "lib/sim/instructions/values.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "lib/model/convert.h"

namespace tilecalc::sim {
namespace {

constexpr auto kTypeNames = std::to_array<std::string_view>({"float",
                                                             "half",
                                                             "bfloat16_t",
                                                             "double",
                                                             "int8_t",
                                                             "int16_t",
                                                             "int32_t",
                                                             "int64_t",
                                                             "uint8_t",
                                                             "uint16_t",
                                                             "uint32_t",
                                                             "uint64_t",
                                                             "bool",
                                                             "int4b_t",
                                                             "hifloat8_t",
                                                             "fp8_e4m3fn_t",
                                                             "fp8_e5m2_t",
                                                             "fp8_e8m0_t",
                                                             "fp4x2_e2m1_t",
                                                             "fp4x2_e1m2_t",
                                                             "complex32",
                                                             "complex64",
                                                             "a type that is no number"});

unsigned nibble_shift(size_t index) { return index % 2 * 4; }

uint8_t nibble_at(const std::byte* first, size_t index) {
  return std::to_integer<uint8_t>(first[index / 2] >> nibble_shift(index)) & 0xFU;
}

void set_nibble(std::byte* first, size_t index, int64_t value) {
  const unsigned shift = nibble_shift(index);
  first[index / 2] = (first[index / 2] & ~(std::byte{0xF} << shift)) | (static_cast<std::byte>(value & 0xF) << shift);
}

void widen_small_floats(Type type, const std::byte* first, std::span<float> values) {
  const bool is_half_byte = bits_of(type) == 4;
  for (size_t index = 0; index < values.size(); ++index) {
    values[index] =
        small_float_value(type, is_half_byte ? nibble_at(first, index) : std::to_integer<uint8_t>(first[index]));
  }
}

void narrow_small_floats(std::span<const float> values, Type type, std::byte* first) {
  const bool is_half_byte = bits_of(type) == 4;
  const Rounding rounding = type == Type::kHifloat8 ? Rounding::kNearestAway : Rounding::kNearestEven;
  for (size_t index = 0; index < values.size(); ++index) {
    const uint8_t bits = small_float_bits(type, values[index], rounding);
    if (is_half_byte) {
      set_nibble(first, index, bits);
    } else {
      first[index] = std::byte{bits};
    }
  }
}

template <class Value>
void widen_integers(Type type, const std::byte* first, std::span<Value> values) {
  if (type != Type::kInt4) {
    visit_standard_type(dtype_of(type), [&]<class T>(T /*zero*/) {
      const auto* elements = reinterpret_cast<const T*>(first);
      std::transform(elements, elements + values.size(), values.begin(),
                     [](T each) { return static_cast<Value>(each); });
    });
    return;
  }
  for (size_t index = 0; index < values.size(); ++index) {
    values[index] = static_cast<Value>((nibble_at(first, index) ^ 8) - 8);
  }
}

}  // namespace

std::string_view to_text(Type type) { return kTypeNames.at(static_cast<size_t>(type)); }

int64_t bits_of(Type type) {
  constexpr auto kBits =
      std::to_array<int8_t>({32, 16, 16, 64, 8, 16, 32, 64, 8, 16, 32, 64, 8, 4, 8, 8, 8, 8, 4, 4, 32, 64, 0});
  static_assert(kBits.size() == kTypeNames.size());
  return kBits.at(static_cast<size_t>(type));
}

void require_type(const Core& core, Type type, Types types) {
  if (types.has(type)) return;
  Names names;
  for (size_t index = 0; index < kTypeNames.size(); ++index) {
    if (types.has(static_cast<Type>(index))) names.push_back(kTypeNames[index]);
  }
  core.stop(Hazard::kUnsupportedType, "this chip has no {} for {}, but only for {}", core.name(), type,
            join(names, ", "));
}

void widen(Type type, const std::byte* first, std::span<float> values) {
  if (is_small_float(type)) return widen_small_floats(type, first, values);
  is_float(type) ? read_floats({dtype_of(type), first}, values) : widen_integers(type, first, values);
}

void widen(Type type, const std::byte* first, std::span<int64_t> values) { widen_integers(type, first, values); }

void narrow(std::span<const float> values, Type type, std::byte* first) {
  if (is_small_float(type)) return narrow_small_floats(values, type, first);
  if (is_float(type)) return write_floats(values, {dtype_of(type), first});
  std::vector<int64_t> integers(values.size());
  const auto limits = limits_of(type);
  std::ranges::transform(values, integers.begin(),
                         [&](float value) { return saturated(std::nearbyint(value), limits); });
  narrow(integers, type, first);
}

void narrow(std::span<const int64_t> values, Type type, std::byte* first) {
  if (type != Type::kInt4) {
    visit_standard_type(dtype_of(type), [&]<class T>(T /*zero*/) {
      std::ranges::transform(values, reinterpret_cast<T*>(first), [](int64_t each) { return static_cast<T>(each); });
    });
    return;
  }
  for (size_t index = 0; index < values.size(); ++index) set_nibble(first, index, values[index]);
}

void saturate(std::span<float> values, Type type, bool keeps_nan) {
  const auto highest =
      static_cast<float>(is_small_float(type) ? highest_small_float(type) : highest_finite(dtype_of(type)));
  for (float& value : values) value = std::isnan(value) && !keeps_nan ? 0 : std::clamp(value, -highest, highest);
}

void saturate(std::span<int64_t> values, Type type) {
  if (kLongIntegers.has(type)) return;
  const auto [least, most] = limits_of(type);
  for (int64_t& value : values) value = std::clamp(value, least, most);
}

void copy_strided(std::byte* target, int64_t target_step, const std::byte* source, int64_t source_step, int64_t size,
                  int64_t count) {
  const auto copy = [&](auto bytes) {
    for (int64_t index = 0; index < count; ++index) {
      std::memcpy(target + (index * target_step), source + (index * source_step), bytes);
    }
  };
  switch (size) {
    case 1: return copy(std::integral_constant<size_t, 1>());
    case 2: return copy(std::integral_constant<size_t, 2>());
    case 4: return copy(std::integral_constant<size_t, 4>());
    default: return copy(size);
  }
}

void repeat_element(const void* element, int64_t size, std::byte* first, int64_t bytes) {
  if (bytes <= 0) return;
  std::memcpy(first, element, std::min(size, bytes));
  for (int64_t done = size; done < bytes; done *= 2) std::memcpy(first + done, first, std::min(done, bytes - done));
}

std::pair<int64_t, int64_t> limits_of(Type type) {
  if (type == Type::kInt4) return {-8, 7};
  if (type == Type::kInt64 || type == Type::kUint64) return {type == Type::kInt64 ? INT64_MIN : 0, INT64_MAX};
  return {static_cast<int64_t>(lowest_finite(dtype_of(type))), static_cast<int64_t>(highest_finite(dtype_of(type)))};
}

float in_type(Type type, float value) {
  return type == Type::kFloat32 ? value : static_cast<float>(rounded_to(dtype_of(type), value));
}

int64_t saturated(double value, std::pair<int64_t, int64_t> limits) {
  if (std::isnan(value)) return 0;
  if (value <= static_cast<double>(limits.first)) return limits.first;
  return value >= static_cast<double>(limits.second) ? limits.second : static_cast<int64_t>(value);
}

float fold_pairwise(Fold fold, std::span<float> values, Type type) {
  for (size_t count = values.size(); count > 1; count = (count + 1) / 2) {
    for (size_t pair = 0; pair < count / 2; ++pair) {
      values[pair] = in_type(type, folded(fold, values[2 * pair], values[(2 * pair) + 1]));
    }
    if (count % 2 != 0) values[count / 2] = values[count - 1];
  }
  return values.empty() ? 0 : values.front();
}

}  // namespace tilecalc::sim
