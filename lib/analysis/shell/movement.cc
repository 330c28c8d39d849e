#include "lib/analysis/shell/movement.h"

#include <algorithm>

#include "lib/base/json/write.h"
#include "lib/formats/results/result_json.h"

namespace tilecalc {
namespace {

struct Leaf {
  std::string name;  // dotted
  std::string value;
};

void add_leaves(const json::Value& value, const std::string& name, std::vector<Leaf>& leaves) {
  if (const auto* members = value.get_if<json::Object>()) {
    for (const auto& [key, inner] : *members) add_leaves(inner, fmt::format("{}.{}", name, key), leaves);
  } else if (!value.is_null()) {
    leaves.push_back({.name = name, .value = json::to_bare_text(value)});
  }
}

std::vector<Leaf> leaves_of(const Case& request, const Result& result, bool with_fields) {
  const json::Value row = result_json(request, result);
  std::vector<Leaf> leaves;
  for (const char* key : {"status", "source", "route", "strategy", "tiling_key", "block_dim", "workspace_size",
                          "schedule_mode", "outputs"}) {
    if (const json::Value* value = row.find(key)) add_leaves(*value, key, leaves);
  }
  const MemoryBytes peak = result.peak.value_or(MemoryBytes());
  for (size_t index = 0; index < kMemories.size(); ++index) {
    if (peak[index] > 0) add_leaves(peak[index], fmt::format("{} used", kMemories[index]), leaves);
  }
  if (with_fields) add_leaves(*row.find("tiling_data"), "tiling_data", leaves);
  return leaves;
}

}  // namespace

Movement movement_between(const Case& old_case, const Result& old_result, const Case& new_case,
                          const Result& new_result) {
  const bool have_plans = old_result.plan && new_result.plan;
  const bool same_struct = have_plans && &old_result.plan->data.layout() == &new_result.plan->data.layout();
  const std::vector<Leaf> before = leaves_of(old_case, old_result, same_struct);
  const std::vector<Leaf> after = leaves_of(new_case, new_result, same_struct);

  Movement movement{.changes = {}, .has_other_struct = have_plans && !same_struct};
  for (const auto& [name, value] : after) {
    const auto old = index_of(before, name);
    if (!old || before[*old].value != value) {
      movement.changes.push_back({name, old ? before[*old].value : "none", value});
    }
  }
  for (const auto& [name, value] : before) {
    if (!index_of(after, name)) movement.changes.push_back({name, value, "none"});
  }
  for (const Warning& old : old_result.warnings) {
    if (!has_warning(new_result.warnings, old.hazard)) movement.gone_warnings.push_back(old.hazard);
  }
  return movement;
}

}  // namespace tilecalc
