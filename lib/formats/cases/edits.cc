#include "lib/formats/cases/edits.h"

#include <algorithm>
#include <array>

#include "lib/base/error.h"
#include "lib/base/json/write.h"
#include "lib/base/numbers.h"
#include "lib/formats/tiling_data.h"

namespace tilecalc {
namespace {

constexpr std::string_view kOfStruct = "tiling_data.";
constexpr auto kPlanKeys =
    std::to_array<std::string_view>({"tiling_key", "block_dim", "workspace_size", "tiling_bytes"});

uint64_t read_unsigned(std::string_view name, const json::Value& value, uint64_t most) {
  if (const auto* large = value.get_if<uint64_t>(); large != nullptr && *large <= most) return *large;
  const int64_t number = json::to_integer(value).value_or(-1);
  if (number < 0 || std::cmp_greater(number, most)) {
    fail("{} does not fit {}, which holds the integers from 0 to {}", json::to_line(value), name, most);
  }
  return number;
}

Bytes read_hex(const json::Value& value) {
  const std::string& text = json::Node(value).string();
  if (text.size() > 2 * kMiB) fail("the tiling data is larger than the limit of {}", size_text(kMiB));
  return bytes_of_hex(text);
}

std::string key_of_field(std::string_view path) {
  return fmt::format("{}{}", std::ranges::count(kPlanKeys, path) > 0 ? kOfStruct : "", path);
}

void set_field_edit(const std::string& path, const json::Value& value, TilingEdits& edits) {
  const auto inner = [&](std::string_view key) {
    return path.empty() ? std::string(key) : fmt::format("{}.{}", path, key);
  };
  const auto is_number = [](const json::Value& item) { return json::to_real(item).has_value(); };
  if (const auto* members = value.get_if<json::Object>()) {
    for (const auto& [key, member] : *members) set_field_edit(inner(key), member, edits);
  } else if (const auto* items = value.get_if<json::Array>();
             items != nullptr && !std::ranges::all_of(*items, is_number)) {
    for (size_t index = 0; index < items->size(); ++index) {
      set_field_edit(inner(std::to_string(index)), (*items)[index], edits);
    }
  } else if (!value.is_null()) {
    if (path.empty()) fail("expected an object of fields");
    if (edits.fields.size() == kMostEdits) fail("there are more edits than the limit of {}", kMostEdits);
    // An axis sets the same field at every point. An earlier edit of a field does no harm, since the last one counts.
    if (edits.fields.empty() || edits.fields.back().key != path) edits.fields.emplace_back(path, json::Value());
    edits.fields.back().value = value;
  }
}

json::Value number_value(std::string_view text) {
  text = trim(text);
  if (const auto integer = parse_integer(text)) return *integer;
  if (const auto large = parse_unsigned(text)) return *large;
  if (const auto real = parse_real(text)) return *real;
  if (const auto size = parse_size(text)) return *size;
  const std::string lower = lower_case(text);
  if (lower != "true" && lower != "false") fail("{} is not a number", in_quotes(text));
  return lower == "true";
}

}  // namespace

void read_edits(const json::Node& object, TilingEdits& edits) {
  for (const auto& [name, value] : object.object()) {
    // Some programs write a NaN as null, which must not pass for an edit that was made.
    if (value.is_null()) object.at(value).fail_expecting("a number");
    try {
      set_edit(name, value, edits);
    } catch (const Error& error) {
      object.at(value).fail(error.what());
    }
  }
}

void set_edit(std::string_view name, const json::Value& value, TilingEdits& edits) {
  if (value.is_null()) return;
  if (name == "tiling_key") {
    edits.key = read_unsigned(name, value, UINT64_MAX);
  } else if (name == "block_dim") {
    edits.block_dim = read_unsigned(name, value, UINT32_MAX);
  } else if (name == "workspace_size") {
    edits.workspace_size = read_unsigned(name, value, UINT64_MAX);
  } else if (name == "tiling_bytes") {
    edits.bytes = read_hex(value);
  } else {
    const std::string key = edit_key(name);
    std::string_view path = name == "tiling_data" ? "" : std::string_view(key);
    drop_prefix(path, kOfStruct);
    set_field_edit(std::string(path), value, edits);
  }
}

json::Value edit_value(std::string_view name, std::string_view text) {
  if (name == "tiling_bytes") return text;
  const std::string_view list = without_brackets(trim(text));
  if (list == trim(text) && text.find(',') == std::string_view::npos) return number_value(text);
  json::Array items;
  std::ranges::transform(split(list, ","), std::back_inserter(items), number_value);
  return items;
}

std::string edit_key(std::string_view name) {
  const bool is_of_struct = drop_prefix(name, kOfStruct);
  std::string path(name);
  std::erase(path, ']');
  std::ranges::replace(path, '[', '.');
  return is_of_struct ? key_of_field(path) : path;
}

json::Object edits_json(const TilingEdits& edits) {
  json::Object object;
  if (edits.key) object.emplace_back("tiling_key", *edits.key);
  if (edits.block_dim) object.emplace_back("block_dim", *edits.block_dim);
  if (edits.workspace_size) object.emplace_back("workspace_size", *edits.workspace_size);
  if (edits.bytes) object.emplace_back("tiling_bytes", to_hex(*edits.bytes));
  for (const auto& [path, value] : edits.fields) {
    const std::string key = key_of_field(path);
    std::erase_if(object, [&](const json::Member& earlier) { return earlier.key == key; });
    object.emplace_back(key, value);
  }
  return object;
}

std::vector<std::string> edit_arguments(const TilingEdits& edits) {
  std::vector<std::string> arguments;
  for (const auto& [name, value] : edits_json(edits)) {
    std::string text = json::to_bare_text(value);
    std::erase(text, '"');  // around "nan" in a list
    arguments.push_back(fmt::format("{}{}={}", kEditPrefix, name, text));
  }
  return arguments;
}

}  // namespace tilecalc
