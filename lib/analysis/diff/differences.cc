#include "lib/analysis/diff/differences.h"

#include <algorithm>

#include "lib/analysis/hazard_bits.h"
#include "lib/base/json/write.h"
#include "lib/formats/results/result_json.h"
#include "lib/formats/tiling_data.h"

namespace tilecalc {
namespace {

using Differences = std::vector<Difference>;

const json::Value& value_at(const json::Value& object, std::string_view path) {
  static const json::Value absent;
  const json::Value* value = object.find_path(path);
  return value != nullptr ? *value : absent;
}

void compare(const std::string& key, const json::Value& first, const json::Value& second, Differences& found) {
  const auto* first_members = first.get_if<json::Object>();
  const auto* second_members = second.get_if<json::Object>();
  if (first_members == nullptr || second_members == nullptr) {
    if (json::to_line(first) != json::to_line(second)) found.push_back({key, first, second});
    return;
  }
  const auto inner = [&](const std::string& name) { return fmt::format("{}.{}", key, name); };
  for (const auto& [name, value] : *first_members) compare(inner(name), value, value_at(second, name), found);
  for (const auto& [name, value] : *second_members) {
    if (first.find(name) == nullptr) compare(inner(name), {}, value, found);
  }
}

/// A user's struct may have a table after it.
std::string hex_after_struct(const TilingData& data) {
  const size_t named = data.layout().is_raw ? data.bytes().size() / 4 * 4 : data.layout().size;
  return to_hex(data.bytes().subspan(std::min(named, data.bytes().size())));
}

void compare_plans(const Plan& first, const Plan& second, Differences& found) {
  const auto compare_by = [&](const char* key, const auto& value_of) {
    compare(key, value_of(first), value_of(second), found);
  };
  compare_by("strategy", [](const Plan& plan) { return plan.strategy->name; });
  compare_by("tiling_key", [](const Plan& plan) { return plan.key; });
  compare_by("block_dim", [](const Plan& plan) { return plan.block_dim; });
  compare_by("workspace_size", [](const Plan& plan) { return static_cast<uint64_t>(plan.workspace_size); });
  compare_by("schedule_mode",
             [](const Plan& plan) { return plan.schedule_mode ? *plan.schedule_mode : json::Value(); });
  std::ranges::move(data_differences(first.data, second.data), std::back_inserter(found));
}

}  // namespace

Differences differences_between(const Case& first_case, const Result& first, const Case& second_case,
                                const Result& second) {
  const json::Value first_row = result_json(first_case, first);
  const json::Value second_row = result_json(second_case, second);
  Differences found;
  const auto compare_key = [&](const char* key) {
    compare(key, value_at(first_row, key), value_at(second_row, key), found);
  };
  compare_key("status");
  if (first.accepted() && second.accepted()) {
    compare_key("route.path");
    if (first.plan && second.plan) {
      compare_plans(*first.plan, *second.plan, found);
    } else {
      compare_key("strategy");
    }
    compare_key("outputs");
  } else if (!found.empty()) {
    compare_key("reason");
  }
  compare("warnings", sorted_codes(hazard_bits(first.warnings)), sorted_codes(hazard_bits(second.warnings)), found);
  return found;
}

Differences differences_between(const Plan& first, const Plan& second) {
  Differences found;
  compare_plans(first, second, found);
  return found;
}

Differences data_differences(const TilingData& first, const TilingData& second) {
  Differences found;
  compare("tiling_data", tiling_json(first.layout(), first.bytes()), tiling_json(second.layout(), second.bytes()),
          found);
  if (hex_after_struct(first) != hex_after_struct(second)) {
    compare("tiling_bytes", to_hex(first.bytes()), to_hex(second.bytes()), found);
  }
  return found;
}

std::string change_text(const Difference& difference) {
  return fmt::format("{}: {} -> {}", difference.key, value_text(difference.expected), value_text(difference.actual));
}

}  // namespace tilecalc
