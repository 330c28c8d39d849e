#include "app/shell/movement.h"

#include <algorithm>

#include "app/common/result_text.h"
#include "app/common/text_table.h"
#include "lib/base/json/write.h"
#include "lib/formats/results/result_json.h"
#include "lib/tiling/tile.h"

namespace tilecalc::app {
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
  for (size_t index = 0; index < kMemories.size(); ++index) {
    if (result.peak[index] > 0) add_leaves(result.peak[index], fmt::format("{} used", kMemories[index]), leaves);
  }
  if (with_fields) add_leaves(*row.find("tiling_data"), "tiling_data", leaves);
  return leaves;
}

std::vector<Row> moved_rows(const std::vector<Leaf>& before, const std::vector<Leaf>& after) {
  std::vector<Row> rows;
  for (const auto& [name, value] : after) {
    const auto old = index_of(before, name);
    if (!old || before[*old].value != value) {
      rows.push_back({name, fmt::format("{} -> {}", old ? before[*old].value : "none", value)});
    }
  }
  for (const auto& [name, value] : before) {
    if (!index_of(after, name)) rows.push_back({name, fmt::format("{} -> none", value)});
  }
  return rows;
}

}  // namespace

std::string movement_text(const Case& before, const Case& after, const Console& console) {
  const Result old_result = tile(before);
  const Result new_result = tile(after);
  if (!old_result.accepted() || !new_result.accepted()) return result_text(after, new_result, nullptr, console);

  Sheet sheet(console);
  sheet.add_heading(title_of(after));
  const Facts old_facts = assumption_facts(before, old_result);
  for (const Fact& fact : assumption_facts(after, new_result)) {
    if (fact.label == "platform" || std::ranges::count(old_facts, fact.text, &Fact::text) == 0) sheet.add({fact});
  }
  const bool have_plans = old_result.plan && new_result.plan;
  const bool same_struct = have_plans && &old_result.plan->data.layout() == &new_result.plan->data.layout();
  std::vector<Row> rows =
      moved_rows(leaves_of(before, old_result, same_struct), leaves_of(after, new_result, same_struct));
  if (have_plans && !same_struct) rows.push_back({"tiling_data", "is another struct now; `tile` shows it"});
  for (const Warning& old : old_result.warnings) {
    if (std::ranges::count(new_result.warnings, old.hazard, &Warning::hazard) == 0) {
      rows.push_back({"warning", fmt::format("{} is gone", old.hazard)});
    }
  }
  sheet.add_lines(rows.empty() ? "  nothing in the tiling moved\n" : table_text(rows, "  "));
  sheet.add(warning_facts("warning", new_result.warnings));
  return sheet.text();
}

}  // namespace tilecalc::app
