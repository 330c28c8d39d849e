#include "lib/plugin/worker/dwarf_types.h"

#include <dwarf.h>

#include <algorithm>

namespace tilecalc::worker {
namespace {

std::optional<Dwarf_Word> number_of(Dwarf_Die entry, unsigned attribute) {
  Dwarf_Attribute found;
  Dwarf_Word number = 0;
  if (dwarf_formudata(dwarf_attr_integrate(&entry, attribute, &found), &number) != 0) return std::nullopt;
  return number;
}

Dwarf_Word size_of(Dwarf_Die type) {
  Dwarf_Word size = 0;
  return dwarf_aggregate_size(&type, &size) == 0 ? size : 0;
}

/// Strips typedefs and qualifiers from a type.
Dwarf_Die peeled(Dwarf_Die type) {
  dwarf_peel_type(&type, &type);
  return type;
}

bool has_members(Dwarf_Die type) {
  const int tag = dwarf_tag(&type);
  return tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type;
}

json::Value scalar(std::string_view kind, Dwarf_Word size) { return json::Object{{"kind", kind}, {"size", size}}; }

json::Value array(json::Value item, Dwarf_Word item_size, Dwarf_Word length) {
  return json::Object{
      {"kind", std::string("a")}, {"size", item_size * length}, {"length", length}, {"item", std::move(item)}};
}

json::Value describe_scalar(Dwarf_Die type) {
  const Dwarf_Word size = size_of(type);
  if (size == 0 || size > sizeof(uint64_t)) return array(scalar("u", 1), 1, size);
  const Dwarf_Word encoding = number_of(type, DW_AT_encoding).value_or(DW_ATE_unsigned);
  if (encoding == DW_ATE_boolean) return scalar("b", size);
  if (encoding == DW_ATE_float && size >= sizeof(float)) return scalar("f", size);
  return scalar(encoding == DW_ATE_signed || encoding == DW_ATE_signed_char ? "i" : "u", size);
}

json::Value describe_type(Dwarf_Die type);

json::Value describe_array(Dwarf_Die type, Dwarf_Die item) {
  json::Value described = describe_type(item);
  Dwarf_Word size = size_of(item);
  std::vector<Dwarf_Die> axes = children_of(type);
  std::ranges::reverse(axes);
  for (const Dwarf_Die& axis : axes) {
    const auto last = number_of(axis, DW_AT_upper_bound);
    const Dwarf_Word length = number_of(axis, DW_AT_count).value_or(last ? *last + 1 : 0);
    described = array(std::move(described), size, length);
    size *= length;
  }
  return described;
}

json::Value describe_member(Dwarf_Die member, Dwarf_Die type, Dwarf_Word offset) {
  json::Value described = describe_type(type);
  const auto bits = number_of(member, DW_AT_bit_size);
  if (!bits) return json::Object{{"name", name_of(member)}, {"offset", offset}, {"type", std::move(described)}};
  // DWARF 4 counts from the highest bit of a unit, and DWARF 5 from the start of the struct.
  const auto from_top = number_of(member, DW_AT_bit_offset);
  const Dwarf_Word first_bit =
      from_top ? (8 * size_of(type)) - *from_top - *bits : number_of(member, DW_AT_data_bit_offset).value_or(0);
  *described.find("size") = ((first_bit % 8) + *bits + 7) / 8;
  described.add("first_bit", first_bit % 8);
  described.add("bits", *bits);
  return json::Object{{"name", name_of(member)}, {"offset", offset + (first_bit / 8)}, {"type", std::move(described)}};
}

/// The members of a base class, and of a struct or union without a name, count as the holder's own.
void add_fields(Dwarf_Die holder, Dwarf_Word start, json::Array& fields) {
  for (Dwarf_Die& member : children_of(holder)) {
    const int tag = dwarf_tag(&member);
    const auto type = referred_to(member, DW_AT_type);
    const bool is_static = dwarf_hasattr(&member, DW_AT_declaration) != 0;
    if ((tag != DW_TAG_member && tag != DW_TAG_inheritance) || !type || is_static) continue;
    const Dwarf_Word offset = start + number_of(member, DW_AT_data_member_location).value_or(0);
    if (!name_of(member).empty()) {
      fields.push_back(describe_member(member, *type, offset));
    } else if (has_members(peeled(*type))) {
      add_fields(peeled(*type), offset, fields);
    }
    if (dwarf_tag(&holder) == DW_TAG_union_type) return;
  }
}

json::Value describe_members(Dwarf_Die type) {
  json::Array fields;
  add_fields(type, 0, fields);
  json::Value described = scalar("s", size_of(type));
  described.add("fields", std::move(fields));
  return described;
}

json::Value describe_type(Dwarf_Die type) {
  type = peeled(type);
  const auto inner = referred_to(type, DW_AT_type);
  if (inner && dwarf_tag(&type) == DW_TAG_enumeration_type) return describe_type(*inner);
  if (inner && dwarf_tag(&type) == DW_TAG_array_type) return describe_array(type, *inner);
  if (!has_members(type)) return describe_scalar(type);
  json::Value described = describe_members(type);
  const json::Value* items = described.find_path("fields.0.type");
  const bool is_standard_array =
      name_of(type).starts_with("array<") && items != nullptr && described.find_path("fields.1") == nullptr;
  if (is_standard_array) return *items;
  return described;
}

}  // namespace

std::vector<Dwarf_Die> children_of(Dwarf_Die entry) {
  std::vector<Dwarf_Die> children;
  Dwarf_Die child;
  for (int end = dwarf_child(&entry, &child); end == 0; end = dwarf_siblingof(&child, &child)) {
    children.push_back(child);
  }
  return children;
}

std::optional<Dwarf_Die> referred_to(Dwarf_Die entry, unsigned attribute) {
  Dwarf_Attribute found;
  Dwarf_Die target;
  if (dwarf_formref_die(dwarf_attr_integrate(&entry, attribute, &found), &target) == nullptr) return std::nullopt;
  return target;
}

std::string_view name_of(Dwarf_Die entry) {
  const char* name = dwarf_diename(&entry);
  return name != nullptr ? name : "";
}

json::Value describe_struct(Dwarf_Die type, std::string_view fallback_name) {
  type = peeled(type);
  if (!has_members(type) || dwarf_hasattr(&type, DW_AT_declaration) != 0) return {};
  json::Value described = describe_members(type);
  described.add("name", name_of(type).empty() ? fallback_name : name_of(type));
  described.add("is_plain", true);
  return described;
}

}  // namespace tilecalc::worker
