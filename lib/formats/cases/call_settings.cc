#include "lib/formats/cases/call_settings.h"

#include <algorithm>
#include <cstdint>

#include "lib/base/json/parse.h"
#include "lib/base/json/write.h"
#include "lib/base/text.h"

namespace tilecalc {
namespace {

Caller read_caller(const json::Node& name) {
  const auto caller = parse_caller(name.string());
  if (!caller) name.fail(unknown_name("caller", name.string(), caller_names()));
  return *caller;
}

int32_t read_deterministic(const json::Node& node) {
  if (node.value().is<bool>()) return node.boolean() ? 1 : 0;
  const auto level = json::to_integer(node.value());
  if (!level || *level < 0 || *level > INT32_MAX) node.fail_expecting("true, false, or a level such as 0 or 1");
  return static_cast<int32_t>(*level);
}

std::string read_compile_info(const json::Node& node) {
  if (node.value().is<json::Object>()) return json::to_line(node.value());
  if (!node.value().is<std::string>()) node.fail_expecting("an object, or a text in quotes");
  if (node.string().find('\0') != std::string::npos) node.fail("the text has a NUL, at which the code would cut it");
  return node.string();
}

std::string read_byte_pattern(const json::Node& node) {
  const std::string& text = node.string();
  for (size_t at = 0; at < text.size(); at += 2) {
    const std::string pair = text.substr(at, 2);
    if (pair != "??" && (pair.size() < 2 || pair.find_first_not_of("0123456789abcdefABCDEF") != std::string::npos)) {
      node.fail(fmt::format("byte {} is neither two hexadecimal digits nor two question marks", at / 2));
    }
  }
  return text;
}

/// An object is easier to read than its quoted text, but it will do only if it is read back as the same text.
json::Value compile_info_json(const std::string& text) {
  try {
    json::Value parsed = json::parse(text);
    json::Node(parsed).require_unique_keys();
    if (parsed.is<json::Object>() && json::to_line(parsed) == text) return parsed;
  } catch (const Error&) {
    return text;
  }
  return text;
}

}  // namespace

CallSettings read_call_settings(const json::Node& object) {
  CallSettings settings;
  if (const auto node = object.find("caller")) settings.caller = read_caller(*node);
  if (const auto node = object.find("tiling_only")) settings.tiling_only = node->boolean();
  if (const auto node = object.find("deterministic")) settings.deterministic = read_deterministic(*node);
  if (const auto node = object.find("compile_info")) settings.compile_info = read_compile_info(*node);
  if (const auto node = object.find("compile_info_bytes")) settings.compile_info_bytes = read_byte_pattern(*node);
  if (const auto node = object.find("by_position")) settings.by_position = node->boolean();
  return settings;
}

json::Object call_settings_json(const CallSettings& settings) {
  json::Value object = json::Object();
  if (settings.caller) object.add("caller", to_text(*settings.caller));
  if (settings.tiling_only) object.add("tiling_only", true);
  if (settings.deterministic != 0) object.add("deterministic", int64_t{settings.deterministic});
  if (settings.compile_info) object.add("compile_info", compile_info_json(*settings.compile_info));
  if (settings.compile_info_bytes) object.add("compile_info_bytes", *settings.compile_info_bytes);
  if (settings.by_position) object.add("by_position", true);
  return json::Node(object).object();
}

bool names_call_setting(std::string_view name, const Signature& signature) {
  // Any name may be an attribute of an open signature, and operators do have one of this name.
  if (signature.is_open && name == "deterministic") return false;
  return std::ranges::count(kCallSettingKeys, name) > 0 && !index_of(signature.inputs, name) &&
         !index_of(signature.attributes, name) && !index_of(signature.outputs, name);
}

std::vector<std::string> call_setting_arguments(const CallSettings& settings, const Signature& signature) {
  std::vector<std::string> arguments;
  for (const auto& [key, value] : call_settings_json(settings)) {
    if (!names_call_setting(key, signature)) continue;
    const auto* text = value.get_if<std::string>();
    arguments.push_back(fmt::format("{}={}", key, shell_quoted(text != nullptr ? *text : json::to_line(value))));
  }
  return arguments;
}

bool call_settings_fit_in_shorthand(const CallSettings& settings, const Signature& signature) {
  // The shell's own quoting has no escape for a quote, and there an empty value removes a setting.
  const auto& text = settings.compile_info;
  if (text && (text->empty() || text->find('\'') != std::string::npos || printable(*text) != *text)) return false;
  return call_setting_arguments(settings, signature).size() == call_settings_json(settings).size();
}

}  // namespace tilecalc
