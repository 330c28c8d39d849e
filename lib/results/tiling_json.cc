#include "lib/results/tiling_json.h"

#include <cstring>

namespace tilecalc {
namespace {

template <class T>
T read_at(const std::byte* source) {
  T value;
  std::memcpy(&value, source, sizeof value);
  return value;
}

json::Value scalar_json(FieldType type, std::span<const std::byte> bytes, size_t offset) {
  if (offset + size_of(type) > bytes.size()) return {};
  const std::byte* source = &bytes[offset];
  switch (type) {
    case FieldType::kUint8: return read_at<uint8_t>(source);
    case FieldType::kInt32: return read_at<int32_t>(source);
    case FieldType::kUint64: return read_at<uint64_t>(source);
    case FieldType::kFloat32: return read_at<float>(source);
    default: return read_at<int64_t>(source);
  }
}

json::Value fields_json(const std::vector<Field>& fields, std::span<const std::byte> bytes) {
  json::Object object;
  object.reserve(fields.size());
  for (const Field& field : fields) {
    if (field.type == FieldType::kStruct) {
      object.emplace_back(field.name, fields_json(field.members, bytes));
    } else if (field.array_length == 0) {
      object.emplace_back(field.name, scalar_json(field.type, bytes, field.offset));
    } else {
      json::Array items;
      items.reserve(field.array_length);
      for (size_t index = 0; index < field.array_length; ++index) {
        items.push_back(scalar_json(field.type, bytes, field.offset + (index * size_of(field.type))));
      }
      object.emplace_back(field.name, std::move(items));
    }
  }
  return object;
}

}  // namespace

json::Value tiling_json(const Layout& layout, std::span<const std::byte> bytes) {
  return fields_json(layout.fields, bytes);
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
