#include "lib/formats/results/expectation.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>

#include "lib/base/json/write.h"
#include "lib/model/warning.h"

namespace tilecalc {
namespace {

bool same_float32(const json::Value& expected, const json::Value& actual) {
  const auto left = json::to_float32(expected);
  const auto right = json::to_float32(actual);
  if (!left || !right) return false;
  return (std::isnan(*left) && std::isnan(*right)) || std::bit_cast<uint32_t>(*left) == std::bit_cast<uint32_t>(*right);
}

bool same(const json::Value& expected, const json::Value& actual) {
  if (actual.is<float>() || actual.is<double>()) return same_float32(expected, actual);
  if (const auto* integer = actual.get_if<int64_t>()) return json::to_integer(expected) == *integer;
  if (const auto* items = actual.get_if<json::Array>()) {
    const auto* wanted = expected.get_if<json::Array>();
    return wanted != nullptr && std::ranges::equal(*wanted, *items, same);
  }
  return json::to_line(expected) == json::to_line(actual);
}

/// Returns the position of the first digit that does not fit the pattern, if there is one.
std::optional<size_t> first_misfit(std::string_view pattern, std::string_view hex) {
  for (size_t at = 0; at < pattern.size(); ++at) {
    if (pattern.substr(at) == "*") return std::nullopt;
    const bool fits = pattern[at] == '.' || (at < hex.size() && (pattern[at] == '?' || pattern[at] == hex[at]));
    if (!fits) return at;
  }
  return hex.size() > pattern.size() ? std::optional(pattern.size()) : std::nullopt;
}

/// Returns the two texts if these are the expected and the actual `tiling_bytes`.
std::optional<std::pair<std::string_view, std::string_view>> as_bytes(std::string_view key, const json::Value& expected,
                                                                      const json::Value& actual) {
  if (key != "tiling_bytes" || !expected.is<std::string>() || !actual.is<std::string>()) return std::nullopt;
  return {{*expected.get_if<std::string>(), *actual.get_if<std::string>()}};
}

/// Returns the sorted, distinct codes of a list of warnings. Each warning is a code or an object with a `code`.
json::Value code_set(const json::Node& list) {
  std::set<std::string_view> codes;
  for (const json::Value& item : list.array()) {
    const json::Node code = item.is<json::Object>() ? list.at(item).require("code") : list.at(item);
    const auto hazard = parse_hazard(code.string());
    if (!hazard) code.fail(unknown_name("warning code", code.string(), hazard_codes()));
    codes.insert(to_text(*hazard));
  }
  return json::array_of(codes);
}

bool holds_codes(std::string_view key) { return key == "warnings" || key == "run.problems"; }

std::string inner_key(const std::string& key, const std::string& name) {
  return key.empty() ? name : fmt::format("{}.{}", key, name);
}

void collect_differences(const json::Node& expected, const json::Value* found, const std::string& key,
                         std::vector<Difference>& differences) {
  const json::Value absent;
  const json::Value& actual = found != nullptr ? *found : absent;
  if (const auto* members = expected.value().get_if<json::Object>()) {
    const size_t before = differences.size();
    for (const auto& [name, value] : *members) {
      collect_differences(expected.at(value), actual.find(name), inner_key(key, name), differences);
    }
    // A struct that is missing is one difference, not one for each field.
    if (actual.is_null() && differences.size() > before + 1) {
      differences.resize(before);
      differences.push_back({.key = key, .expected = expected.value(), .actual = actual});
    }
  } else if (holds_codes(key) && !expected.value().is_null()) {
    const json::Value wanted = code_set(expected);
    const json::Value given = actual.is_null() ? actual : code_set(json::Node(actual));
    if (!same(wanted, given)) differences.push_back({.key = key, .expected = wanted, .actual = given});
  } else if (const auto bytes = as_bytes(key, expected.value(), actual);
             bytes ? first_misfit(bytes->first, bytes->second).has_value() : !same(expected.value(), actual)) {
    differences.push_back({.key = key, .expected = expected.value(), .actual = actual});
  }
}

/// Copies the value at `path` from `source` to `target`. An array is compared whole, so it is also copied whole.
void copy_path(const json::Value& source, std::span<const std::string_view> path, json::Value& target) {
  const json::Value* value = source.find(path.front());
  if (value == nullptr) return;
  json::Value* known = target.find(path.front());
  json::Value copy = known != nullptr ? *known : json::Value();
  if (path.size() > 1 && value->is<json::Object>()) {
    copy_path(*value, path.subspan(1), copy);
    if (copy.is_null()) return;
  } else {
    copy = path.front() == "warnings" || path.front() == "problems" ? code_set(json::Node(*value)) : *value;
  }
  (known != nullptr ? *known : target.add(path.front(), {})) = std::move(copy);
}

/// Returns whether `actual` lacks a field for which `expected` gives a value.
bool lacks_field(const json::Value& expected, const json::Value* actual) {
  const auto* members = expected.get_if<json::Object>();
  if (actual == nullptr || members == nullptr) return actual == nullptr && !expected.is_null();
  return std::ranges::any_of(
      *members, [&](const json::Member& member) { return lacks_field(member.value, actual->find(member.key)); });
}

json::Value updated(const json::Node& expected, const json::Value* actual, const std::string& key) {
  std::vector<Difference> found;
  collect_differences(expected, actual, key, found);
  if (found.empty()) return expected.value();
  // A whole `run` includes its time, which never repeats, so pin only whether it passed.
  if (key == "run" && actual != nullptr && expected.value().is_null()) {
    return json::Object{{"passed", *actual->find("passed")}};
  }
  if (actual == nullptr) return {};
  if (holds_codes(key)) return code_set(json::Node(*actual));
  // A new strategy has a different struct, in which the old fields would pin nothing, so take the whole struct.
  const auto* members = expected.value().get_if<json::Object>();
  if (members == nullptr || (std::ranges::count(kKeysOfStructs, key) > 0 && lacks_field(expected.value(), actual))) {
    return *actual;
  }
  json::Value object;
  for (const auto& [name, value] : *members) {
    object.add(name, updated(expected.at(value), actual->find(name), inner_key(key, name)));
  }
  return object;
}

/// If `expect` has no `status`, its other keys imply one: only a rejected case has a `reason`.
bool status_differs(const json::Node& expect, const json::Value& result) {
  if (const auto status = expect.find("status")) return !same(status->value(), *result.find("status"));
  const bool is_rejected = result.find("reason") != nullptr;
  if (expect.find("reason")) return !is_rejected;
  return is_rejected && lacks_field(expect.value(), &result);
}

}  // namespace

bool expects_something(const json::Value& expect) {
  const auto* members = expect.get_if<json::Object>();
  return members == nullptr || std::ranges::any_of(*members, expects_something, &json::Member::value);
}

std::vector<Difference> differences(const json::Node& expect, const json::Value& result) {
  std::vector<Difference> found;
  collect_differences(expect, &result, "", found);
  return found;
}

std::string value_text(const json::Value& value) { return value.is_null() ? "nothing" : json::to_line(value); }

std::string difference_text(const Difference& difference) {
  const auto bytes = as_bytes(difference.key, difference.expected, difference.actual);
  const auto digit = bytes ? first_misfit(bytes->first, bytes->second) : std::nullopt;
  return fmt::format("{}: expected {}, got {}{}", difference.key, json::to_line(difference.expected),
                     value_text(difference.actual),
                     digit ? fmt::format("; the first difference is at byte {}", *digit / 2) : "");
}

json::Array differences_json(const std::vector<Difference>& differences) {
  json::Array list;
  for (const auto& [key, expected, actual] : differences) {
    list.emplace_back(json::Object{{"key", key}, {"expected", expected}, {"actual", actual}});
  }
  return list;
}

bool pins_explanation(std::span<const std::string> pinned) {
  return std::ranges::any_of(pinned, [](const std::string& key) { return key.starts_with("explain"); });
}

bool is_key_of_run(std::string_view key) { return key == "run" || key.starts_with("run."); }

json::Value new_expectation(const json::Value& result, std::span<const std::string> pinned) {
  json::Value expect;
  for (const char* key :
       {"status", "strategy", "tiling_key", "block_dim", "workspace_size", "warnings", "route.path"}) {
    copy_path(result, split(key, "."), expect);
  }
  if (std::ranges::none_of(pinned, [](const std::string& key) { return key.starts_with("tiling_data."); })) {
    copy_path(result, Names{"tiling_data"}, expect);
  }
  for (const std::string& key : pinned) copy_path(result, split(key, "."), expect);
  return expect;
}

json::Value updated_expectation(const json::Node& expect, const json::Value& result,
                                std::span<const std::string> pinned) {
  if (status_differs(expect, result)) return new_expectation(result, pinned);
  json::Value renewed = updated(expect, &result, "");
  const auto run = expect.find("run");
  if (run && result.find("run") == nullptr && result.find("reason") == nullptr) *renewed.find("run") = run->value();
  return renewed;
}

}  // namespace tilecalc
