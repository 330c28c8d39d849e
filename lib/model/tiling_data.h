#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

/// Lists a tiling struct's fields, in order. JSON, bytes and comparison all follow from this list.
/// A member that is an `InPlace` group lends its fields to the struct around it. What follows an underscore in that
/// member's name is appended to theirs: `aInner` of `channels_Stg0` is the field `aInnerStg0`.
#define TILECALC_FIELDS(...)                   \
  template <class Visitor>                     \
  void visit_fields(Visitor&& visitor) const { \
    visitor(#__VA_ARGS__, __VA_ARGS__);        \
  }

namespace tilecalc {

enum class FieldType : uint8_t { kUint8, kInt32, kInt64, kUint64, kFloat32, kStruct };

size_t size_of(FieldType scalar);

struct Field {
  std::string name;
  FieldType type;
  size_t offset;                 // from the start of the outermost struct
  size_t array_length = 0;       // 0 if it is not an array
  std::vector<Field> members{};  // of a nested struct
};

struct Layout {
  size_t size;
  std::vector<Field> fields;
};

/// A run of fields that several structs share without nesting it.
template <class T>
concept InPlace = T::kInPlace;

namespace detail {

std::vector<std::string_view> field_names(std::string_view list);

template <class T>
consteval FieldType scalar_type() {
  if (std::is_same_v<T, uint8_t>) return FieldType::kUint8;
  if (std::is_same_v<T, int32_t>) return FieldType::kInt32;
  if (std::is_same_v<T, int64_t>) return FieldType::kInt64;
  if (std::is_same_v<T, uint64_t>) return FieldType::kUint64;
  if (std::is_same_v<T, float>) return FieldType::kFloat32;
  throw std::logic_error("not a type of a tiling field");
}

template <class Struct>
std::vector<Field> describe_fields(const Struct& value, const std::byte* origin);

template <class T>
void describe_field(std::vector<Field>& fields, const std::string& name, const T& member, const std::byte* origin) {
  const auto offset = static_cast<size_t>(reinterpret_cast<const std::byte*>(&member) - origin);
  if constexpr (std::is_arithmetic_v<T>) {
    fields.push_back({.name = name, .type = scalar_type<T>(), .offset = offset});
  } else if constexpr (requires { std::tuple_size<T>::value; }) {
    fields.push_back(
        {.name = name, .type = scalar_type<typename T::value_type>(), .offset = offset, .array_length = member.size()});
  } else if constexpr (InPlace<T>) {
    const size_t underscore = name.find('_');
    for (Field& field : describe_fields(member, origin)) {
      if (underscore != std::string::npos) field.name += name.substr(underscore + 1);
      fields.push_back(std::move(field));
    }
  } else {
    fields.push_back(
        {.name = name, .type = FieldType::kStruct, .offset = offset, .members = describe_fields(member, origin)});
  }
}

template <class Struct>
std::vector<Field> describe_fields(const Struct& value, const std::byte* origin) {
  std::vector<Field> fields;
  value.visit_fields([&](std::string_view list, const auto&... members) {
    const auto names = field_names(list);
    size_t index = 0;
    (describe_field(fields, std::string(names[index++]), members, origin), ...);
  });
  return fields;
}

}  // namespace detail

template <class Struct>
const Layout& layout_of() {
  static const Layout layout = [] {
    const Struct specimen{};
    return Layout{.size = sizeof(Struct),
                  .fields = detail::describe_fields(specimen, reinterpret_cast<const std::byte*>(&specimen))};
  }();
  return layout;
}

/// A tiling struct as the kernel receives it: little-endian, with its padding zero.
class TilingData {
 public:
  template <class Struct>
    requires std::is_trivially_copyable_v<Struct>
  TilingData(const Struct& value) : TilingData(layout_of<Struct>(), reinterpret_cast<const std::byte*>(&value)) {}

  template <class Struct>
  Struct as() const {
    if (layout_ != &layout_of<Struct>()) throw std::logic_error("the tiling data is of another struct");
    Struct value;
    std::memcpy(&value, bytes_.data(), sizeof value);
    return value;
  }

  const Layout& layout() const { return *layout_; }
  std::span<const std::byte> bytes() const { return bytes_; }
  std::span<std::byte> bytes() { return bytes_; }

 private:
  TilingData(const Layout& layout, const std::byte* source);

  const Layout* layout_;
  std::vector<std::byte> bytes_;
};

}  // namespace tilecalc
