#pragma once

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

enum class FieldType : uint8_t { kSigned, kUnsigned, kFloat, kBool, kStruct, kArray };

struct Field {
  std::string name;
  FieldType type;
  size_t offset;                 // from the start of the outermost struct, within the first item of any array
  size_t size;                   // in bytes
  std::vector<Field> members{};  // a struct's fields, or an array's first item
  size_t length = 0;             // of an array

  // A bit-field has only these of its bytes' bits.
  size_t first_bit = 0;
  size_t bits = 0;

  std::string struct_name{};  // of a nested struct, if it is known

  bool is_integer() const { return type == FieldType::kSigned || type == FieldType::kUnsigned; }
};

struct StructLayout {
  size_t size;
  std::vector<Field> fields;
  bool is_raw = false;  // nothing is known of the data, which is shown as 32-bit words
};

/// A run of fields that several structs share without nesting it.
template <class T>
concept InPlace = T::kInPlace;

namespace detail {

std::vector<std::string_view> field_names(std::string_view list);

template <class T>
  requires std::is_arithmetic_v<T>
Field scalar_field(const std::string& name, size_t offset) {
  constexpr FieldType kInteger = std::is_signed_v<T> ? FieldType::kSigned : FieldType::kUnsigned;
  return {.name = name,
          .type = std::is_floating_point_v<T> ? FieldType::kFloat : kInteger,
          .offset = offset,
          .size = sizeof(T)};
}

template <class Struct>
std::vector<Field> describe_fields(const Struct& value, const std::byte* origin);

template <class T>
void describe_field(std::vector<Field>& fields, const std::string& name, const T& member, const std::byte* origin) {
  // NOLINTNEXTLINE(clang-analyzer-security.PointerSub): both lie in the bytes of one struct
  const auto offset = static_cast<size_t>(reinterpret_cast<const std::byte*>(&member) - origin);
  if constexpr (std::is_arithmetic_v<T>) {
    fields.push_back(scalar_field<T>(name, offset));
  } else if constexpr (requires { std::tuple_size<T>(); }) {
    fields.push_back({.name = name,
                      .type = FieldType::kArray,
                      .offset = offset,
                      .size = sizeof(T),
                      .members = {scalar_field<typename T::value_type>({}, offset)},
                      .length = member.size()});
  } else if constexpr (InPlace<T>) {
    const size_t underscore = name.find('_');
    for (Field& field : describe_fields(member, origin)) {
      if (underscore != std::string::npos) field.name += name.substr(underscore + 1);
      fields.push_back(std::move(field));
    }
  } else {
    fields.push_back({.name = name,
                      .type = FieldType::kStruct,
                      .offset = offset,
                      .size = sizeof(T),
                      .members = describe_fields(member, origin)});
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
const StructLayout& layout_of() {
  static const StructLayout layout = [] {
    const Struct specimen{};
    return StructLayout{.size = sizeof(Struct),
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

  /// Takes the bytes as a user's code gave them, which may be fewer or more than the struct has.
  TilingData(const StructLayout& layout, std::span<const std::byte> bytes)
      : layout_(&layout), bytes_(bytes.begin(), bytes.end()) {}

  template <class Struct>
  Struct as() const {
    if (layout_ != &layout_of<Struct>()) throw std::logic_error("the tiling data is of another struct");
    Struct value;
    std::memcpy(&value, bytes_.data(), sizeof value);
    return value;
  }

  const StructLayout& layout() const { return *layout_; }
  std::span<const std::byte> bytes() const { return bytes_; }
  std::span<std::byte> bytes() { return bytes_; }

 private:
  TilingData(const StructLayout& layout, const std::byte* source);

  const StructLayout* layout_;
  std::vector<std::byte> bytes_;
};

}  // namespace tilecalc
