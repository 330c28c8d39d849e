#include "lib/formats/tiling_data/tiling_json.h"

#include <bit>
#include <cstring>

#include "lib/formats/tiling_data/raw_text.h"

namespace tilecalc {
namespace {

using Data = std::span<const std::byte>;

json::Value scalar_json(const Field& field, Data bytes, size_t offset) {
  if (offset + field.size > bytes.size()) return {};
  uint64_t word = 0;
  std::memcpy(&word, &bytes[offset], field.size);
  if (field.type == FieldType::kFloat) {
    if (field.size == sizeof(double)) return std::bit_cast<double>(word);
    return std::bit_cast<float>(static_cast<uint32_t>(word));
  }
  const size_t spare_bits = 64 - (field.bits > 0 ? field.bits : 8 * field.size);
  word = word >> field.first_bit << spare_bits;
  if (field.type == FieldType::kSigned) return static_cast<int64_t>(word) >> spare_bits;
  return field.type == FieldType::kBool ? json::Value(word != 0) : json::Value(word >> spare_bits);
}

json::Value fields_json(const std::vector<Field>& fields, Data bytes, size_t shift);

/// A field's offset is that in the first item of each enclosing array. `shift` moves it to the current items.
json::Value field_json(const Field& field, Data bytes, size_t shift) {
  if (field.type == FieldType::kStruct) return fields_json(field.members, bytes, shift);
  if (field.type != FieldType::kArray) return scalar_json(field, bytes, field.offset + shift);
  const Field& item = field.members.front();
  json::Array items;
  items.reserve(field.length);
  for (size_t index = 0; index < field.length; ++index) {
    items.push_back(field_json(item, bytes, shift + (index * item.size)));
  }
  return items;
}

json::Value fields_json(const std::vector<Field>& fields, Data bytes, size_t shift) {
  json::Object object;
  object.reserve(fields.size());
  for (const Field& field : fields) object.emplace_back(field.name, field_json(field, bytes, shift));
  return object;
}

}  // namespace

json::Value tiling_json(const Layout& layout, std::span<const std::byte> bytes) {
  if (layout.is_raw) return json::Object{{"words", json::array_of(words_of(bytes, WordForm::kInt32))}};
  return fields_json(layout.fields, bytes, 0);
}

std::string to_hex(std::span<const std::byte> bytes) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string hex(2 * bytes.size(), '0');
  char* digit = hex.data();
  for (const std::byte byte : bytes) {
    *digit++ = kDigits[std::to_integer<size_t>(byte) / 16];
    *digit++ = kDigits[std::to_integer<size_t>(byte) % 16];
  }
  return hex;
}

}  // namespace tilecalc
