#include "lib/model/fields.h"

#include <bit>
#include <cmath>
#include <cstring>

#include "lib/base/error.h"
#include "lib/base/json/node.h"
#include "lib/base/json/write.h"
#include "lib/base/numbers.h"
#include "lib/base/text.h"

namespace tilecalc {
namespace {

size_t bits_of(const Field& field) { return field.bits > 0 ? field.bits : 8 * field.size; }

FieldPlace item_of(FieldPlace array, size_t index) {
  const Field& item = array.field->members.front();
  return {.field = &item, .shift = array.shift + (index * item.size)};
}

json::Value scalar_json(FieldPlace place, std::span<const std::byte> bytes) {
  const Field& field = *place.field;
  if (place.offset() + field.size > bytes.size()) return {};
  uint64_t word = 0;
  std::memcpy(&word, &bytes[place.offset()], field.size);
  if (field.type == FieldType::kFloat) {
    if (field.size == sizeof(double)) return std::bit_cast<double>(word);
    return std::bit_cast<float>(static_cast<uint32_t>(word));
  }
  const size_t spare_bits = 64 - bits_of(field);
  word = word >> field.first_bit << spare_bits;
  if (field.type == FieldType::kSigned) return static_cast<int64_t>(word) >> spare_bits;
  return field.type == FieldType::kBool ? json::Value(word != 0) : json::Value(word >> spare_bits);
}

void add_leaves(const std::vector<Field>& fields, const std::string& prefix, std::vector<Leaf>& leaves) {
  for (const Field& field : fields) {
    if (field.type == FieldType::kStruct) {
      add_leaves(field.members, prefix + field.name + '.', leaves);
    } else {
      leaves.push_back({.name = prefix + field.name, .field = &field});
    }
  }
}

uint64_t float_bits(const Field& field, const json::Value& value) {
  const auto real = json::to_real(value);
  if (!real) fail("{} is not a number", json::to_line(value));
  if (field.size == sizeof(double)) return std::bit_cast<uint64_t>(*real);
  const float narrow = json::to_float32(value).value_or(INFINITY);
  if (std::isinf(narrow) && std::isfinite(*real)) fail("{} does not fit a float", json::to_line(value));
  return std::bit_cast<uint32_t>(narrow);
}

uint64_t integer_bits(const Field& field, const json::Value& value) {
  const bool is_signed = field.type == FieldType::kSigned;
  const uint64_t all_ones = field.type == FieldType::kBool ? 1 : UINT64_MAX >> (64 - bits_of(field));
  const uint64_t most = is_signed ? all_ones / 2 : all_ones;
  const int64_t least = is_signed ? -static_cast<int64_t>(most) - 1 : 0;
  if (const auto* flag = value.get_if<bool>()) return *flag ? 1 : 0;
  if (const auto* large = value.get_if<uint64_t>(); large != nullptr && *large <= most) return *large;
  const auto integer = json::to_integer(value);
  if (!integer || *integer < least || std::cmp_greater(*integer, most)) {
    fail("{} does not fit: the field is {} {}, which holds the integers from {} to {}", json::to_line(value),
         is_signed ? "an" : "a", type_text(field), least, most);
  }
  return static_cast<uint64_t>(*integer);
}

void set_scalar(FieldPlace place, const json::Value& value, std::span<std::byte> bytes) {
  const Field& field = *place.field;
  if (place.offset() + field.size > bytes.size()) fail("the field lies beyond the {} bytes of data", bytes.size());
  const uint64_t bits = field.type == FieldType::kFloat ? float_bits(field, value) : integer_bits(field, value);
  // Writing what is there already would lose the payload of a NaN.
  if (json::to_line(scalar_json(place, bytes)) == json::to_line(value)) return;
  const uint64_t mask = UINT64_MAX >> (64 - bits_of(field)) << field.first_bit;
  uint64_t word = 0;
  std::memcpy(&word, &bytes[place.offset()], field.size);
  word = (word & ~mask) | ((bits << field.first_bit) & mask);
  std::memcpy(&bytes[place.offset()], &word, field.size);
}

}  // namespace

std::optional<FieldPlace> find_field(const StructLayout& layout, std::span<const std::string> path) {
  std::optional<FieldPlace> place;
  for (const std::string& key : path) {
    if (place && place->field->type == FieldType::kArray) {
      const auto index = parse_unsigned(key);
      if (!index || *index >= place->field->length) return std::nullopt;
      place = item_of(*place, *index);
      continue;
    }
    const std::vector<Field>& fields = place ? place->field->members : layout.fields;
    const auto index = index_of(fields, key);
    if (!index) return std::nullopt;
    place = FieldPlace{.field = &fields[*index], .shift = place ? place->shift : 0};
  }
  return place;
}

std::vector<Leaf> leaves_of(const StructLayout& layout) {
  std::vector<Leaf> leaves;
  add_leaves(layout.fields, "", leaves);
  return leaves;
}

json::Value field_json(FieldPlace place, std::span<const std::byte> bytes) {
  const Field& field = *place.field;
  if (field.type == FieldType::kStruct) return fields_json(field.members, bytes, place.shift);
  if (field.type != FieldType::kArray) return scalar_json(place, bytes);
  json::Array items;
  items.reserve(field.length);
  for (size_t index = 0; index < field.length; ++index) items.push_back(field_json(item_of(place, index), bytes));
  return items;
}

json::Value fields_json(const std::vector<Field>& fields, std::span<const std::byte> bytes, size_t shift) {
  json::Object object;
  object.reserve(fields.size());
  for (const Field& field : fields) object.emplace_back(field.name, field_json({&field, shift}, bytes));
  return object;
}

void set_field(FieldPlace place, const json::Value& value, std::span<std::byte> bytes) {
  const Field& field = *place.field;
  if (field.type == FieldType::kStruct) fail("it is a struct; name one of its fields");
  if (field.type != FieldType::kArray) return set_scalar(place, value, bytes);
  const auto* items = value.get_if<json::Array>();
  if (items == nullptr || items->size() != field.length) {
    fail("it is an array; give all its {} items, or name one by its position", field.length);
  }
  for (size_t index = 0; index < field.length; ++index) set_field(item_of(place, index), (*items)[index], bytes);
}

std::string type_text(const Field& field) {
  if (field.type == FieldType::kBool) return "bool";
  if (field.type == FieldType::kFloat) return field.size == sizeof(float) ? "float" : "double";
  return fmt::format("{}int{}_t", field.type == FieldType::kUnsigned ? "u" : "", 8 * field.size);
}

}  // namespace tilecalc
