#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lib/base/json/value.h"
#include "lib/model/tiling_data.h"

// The fields of a tiling struct, read and written by name.
namespace tilecalc {

/// A field, or an item of an array. The field's offset is that in the first item of each enclosing array, and `shift`
/// moves it to the items that are meant.
struct FieldPlace {
  const Field* field;
  size_t shift = 0;

  size_t offset() const { return field->offset + shift; }
};

/// Follows the keys of a dotted path such as "mmTilingData.baseM" or "scalarData.3".
std::optional<FieldPlace> find_field(const StructLayout& layout, std::span<const std::string> path);

/// A field that is not a struct, under its dotted path.
struct Leaf {
  std::string name;
  const Field* field;
};

std::vector<Leaf> leaves_of(const StructLayout& layout);

/// A number that `bytes` does not fully cover is null.
json::Value field_json(FieldPlace place, std::span<const std::byte> bytes);
json::Value fields_json(const std::vector<Field>& fields, std::span<const std::byte> bytes, size_t shift = 0);

/// Writes a number, or a list into an array. It throws an error if the value does not fit the field.
void set_field(FieldPlace place, const json::Value& value, std::span<std::byte> bytes);

/// Gives "uint32_t" or "float", for a field that holds one number.
std::string type_text(const Field& field);

}  // namespace tilecalc
