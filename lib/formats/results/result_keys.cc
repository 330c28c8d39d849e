#include "lib/formats/results/result_keys.h"

#include <algorithm>
#include <array>
#include <ranges>

#include "lib/base/json/parse.h"
#include "lib/base/numbers.h"
#include "lib/formats/platforms/profile.h"
#include "lib/formats/platforms/time_figures.h"
#include "lib/formats/tiling_data.h"

namespace tilecalc {
namespace {

// These keys do not depend on the operator. The values are dummies, and an array's one item stands for all.
constexpr std::string_view kFixedKeys = R"({
  "name": 0, "op": 0, "platform": 0, "platform_figures": {"ub_offered": 0, "l1_offered": 0}, "status": 0, "reason": 0,
  "source": 0, "strategy": 0, "tiling_key": 0, "block_dim": 0, "workspace_size": 0, "schedule_mode": 0,
  "tiling_bytes": 0, "profile": {"launches": 0, "total_us": 0, "block_dim": 0}, "assumed": [0],
  "warnings": [{"code": 0, "message": 0}],
  "run": {"passed": 0, "threads": 0, "seconds": 0, "against": 0, "sampled": 0, "dry": 0, "printed": [0], "failures": [0],
          "problems": [{"code": 0, "message": 0, "severity": 0, "file": 0, "line": 0, "core": 0, "count": 0,
                        "other": {"file": 0, "line": 0, "core": 0}}]},
  "explain": {"problem": 0, "route": [0], "declined": [{"strategy": 0, "reason": 0}], "rejected_by": 0,
              "template": 0,
              "cores": [{"first": 0, "count": 0, "work": 0, "tiles": 0}],
              "passes": [{"name": 0, "dimensions": [{"name": 0, "extent": 0, "tile": 0}],
                          "cores": [{"first": 0, "count": 0, "work": 0, "tiles": 0}]}],
              "memory": [{"memory": 0, "stage": 0, "used": 0, "capacity": 0,
                          "buffers": [{"name": 0, "bytes": 0, "copies": 0}]}],
              "workspace": [{"name": 0, "bytes": 0}],
              "traffic": {"moved": 0, "least": 0, "tensors": [{"name": 0, "moved": 0, "least": 0}]}, "remarks": [0],
              "estimate": {"microseconds": 0, "bound": 0, "checked": 0, "unchecked": [0],
                           "pipes": {"scalar": 0, "mte2": 0, "mte1": 0, "cube": 0, "fixpipe": 0, "vector": 0, "mte3": 0},
                           "causes": [{"code": 0, "message": 0}]}},
  "speedup": 0, "recommended": 0, "command": 0,
  "failed_assertions": [{"expression": 0, "message": 0}],
  "report": {"kernel": 0, "shapes": 0, "time_share": 0, "idle_cores": 0, "fullest_memory": 0, "fill": 0,
             "has_own_tiling": 0, "estimate_us": 0, "estimate_checked": 0},
  "passed": 0, "skipped": 0, "differences": [{"key": 0, "expected": 0, "actual": 0}]})";
constexpr std::string_view kOutputKeys = R"({"shape": [0], "dtype": 0})";
constexpr std::string_view kRunOutputKeys =
    R"({
  "values": [0], "min": 0, "max": 0, "mean": 0, "nans": 0, "max_error": 0, "mismatches": 0, "compared": 0, "failure": 0})";

// The specimen describes a list's items under this key, so one key can be a list, an object or a number by turns.
constexpr std::string_view kItems = "[]";

constexpr auto kPathsOfOwnKeys =
    std::to_array<std::string_view>({"tiling_data", "outputs", "explain.key", "run.outputs"});

bool is_own_key(std::string_view dotted) {
  return std::ranges::any_of(kPathsOfOwnKeys, [&](std::string_view path) {
    return dotted == path || dotted.starts_with(fmt::format("{}.", path));
  });
}

/// Adds the keys of `extra` at `path` below `target`.
void merge(json::Value& target, std::span<const std::string_view> path, const json::Value& extra) {
  const auto member = [&](std::string_view key) -> json::Value& {
    json::Value* found = target.find(key);
    return found != nullptr ? *found : target.add(key, {});
  };
  if (!path.empty()) {
    merge(member(path.front()), path.subspan(1), extra);
  } else if (const auto* members = extra.get_if<json::Object>()) {
    if (target.is_null()) target = json::Object();
    for (const auto& [key, value] : *members) merge(member(key), {}, value);
  } else if (const auto* items = extra.get_if<json::Array>()) {
    merge(member(kItems), {}, items->empty() ? json::Value() : items->front());
  }
}

json::Value nested_under(const Names& path, json::Value value) {
  for (const std::string_view key : std::views::reverse(path)) value = json::Object{{key, std::move(value)}};
  return value;
}

Names keys_in(const json::Value& specimen) {
  Names keys;
  if (const auto* members = specimen.get_if<json::Object>()) {
    for (const json::Member& member : *members) keys.emplace_back(member.key);
  }
  std::erase(keys, kItems);
  return keys;
}

bool can_be_object(const json::Value& specimen) {
  return specimen.is<json::Object>() && (specimen.find(kItems) == nullptr || !keys_in(specimen).empty());
}

const json::Value& step_into(const json::Value& specimen, std::string_view key) {
  const json::Value* items = specimen.find(kItems);
  if (items != nullptr && parse_integer(key).value_or(-1) >= 0) return *items;
  if (can_be_object(specimen)) {
    for (const std::string_view name : {key, ResultKeys::kAnyKey}) {
      if (const json::Value* found = specimen.find(name)) return *found;
    }
    throw Error(unknown_name("result key", key, keys_in(specimen)));
  }
  if (items == nullptr) fail("no result has a key {} inside this value", in_quotes(key));
  fail("this value is a list, and {} is not a position in it", in_quotes(key));
}

void require_keys(const json::Node& node, const json::Value& specimen, std::span<const json::Value* const> unchecked) {
  const auto* members = node.value().get_if<json::Object>();
  if (members == nullptr || std::ranges::count(unchecked, &node.value()) > 0) return;
  if (!can_be_object(specimen)) node.fail("no result has an object here");
  for (const auto& [key, value] : *members) {
    const json::Value* inner = nullptr;
    try {
      inner = &step_into(specimen, key);
    } catch (const Error& error) {
      node.at(value).fail(error.what());
    }
    require_keys(node.at(value), *inner, unchecked);
  }
}

}  // namespace

ResultKeys::ResultKeys(const Catalogue& operators, const Names& axes) : knows_all_(operators.knows_all_keys()) {
  merge(specimen_, {}, json::parse(kFixedKeys));
  for (const std::string_view axis : axes) merge(specimen_, split(fmt::format("point.{}", axis), "."), json::Array{0});
  merge(specimen_, Names{"platform_figures"}, platform_json({}));
  for (const std::string_view name : time_figure_names()) merge(specimen_, Names{"platform_figures", name}, {});
  for (const Operator* op : operators) {
    for (const json::Value& specimen : op->result_keys()) merge(specimen_, {}, specimen);
  }
}

void ResultKeys::require_of_built(const Catalogue& operators, std::span<const std::string> typed) {
  ResultKeys keys(operators);
  keys.knows_all_ = true;
  for (const std::string& key : typed) {
    if (is_own_key(key)) keys.require_path(key);
  }
}

std::vector<std::string> ResultKeys::paths_beside(std::string_view dotted) const {
  const std::string_view parent = dotted.substr(0, dotted.rfind('.') + 1);
  const json::Value* specimen = parent.empty() ? &specimen_ : specimen_.find_path(parent.substr(0, parent.size() - 1));
  std::vector<std::string> paths;
  if (specimen == nullptr) return paths;
  for (const std::string_view key : keys_in(*specimen)) {
    paths.push_back(fmt::format("{}{}{}", parent, key, can_be_object(*specimen->find(key)) ? "." : ""));
  }
  return paths;
}

void ResultKeys::require_path(std::string_view dotted) const {
  if (!knows_all_ && is_own_key(dotted)) return;
  const json::Value* specimen = &specimen_;
  for (const std::string_view key : split(dotted, ".")) specimen = &step_into(*specimen, key);
}

void ResultKeys::require_keys_of(const json::Node& expect, std::span<const std::string_view> unchecked) const {
  std::vector<const json::Value*> objects;
  for (const std::string_view path : unchecked) objects.push_back(expect.value().find_path(path));
  for (const std::string_view path : kPathsOfOwnKeys) {
    if (!knows_all_) objects.push_back(expect.value().find_path(path));
  }
  require_keys(expect, specimen_, objects);
}

json::Value tiling_data_specimen(const StructLayout& layout) {
  return nested_under({"tiling_data"}, tiling_json(layout, std::vector<std::byte>(layout.size)));
}

json::Value key_specimen(const Names& template_parameters) {
  json::Value key = json::Object();
  for (const std::string_view name : template_parameters) key.add(name, 0);
  return nested_under({"explain", "key"}, std::move(key));
}

json::Value output_specimen(std::string_view name, bool is_list) {
  const json::Value tensor = json::parse(kOutputKeys);
  return nested_under({"outputs", name}, is_list ? json::Array{tensor} : tensor);
}

json::Value run_output_specimen(std::string_view name, bool is_list) {
  const json::Value tensor = json::parse(kRunOutputKeys);
  return nested_under({"run", "outputs", name}, is_list ? json::Array{tensor} : tensor);
}

}  // namespace tilecalc
