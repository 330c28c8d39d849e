#include "lib/analysis/tune/moves.h"

#include <algorithm>
#include <cmath>

#include "lib/base/numbers.h"
#include "lib/model/fields.h"

namespace tilecalc {
namespace {

constexpr const char* kCores = "core_count";
constexpr const char* kBlockDim = "tiling.block_dim";

// Each macro's value costs a build, and the pairs grow with the square of the fields.
constexpr size_t kMostMacros = 3;
constexpr size_t kMostFields = 32;
constexpr size_t kMostPairedFields = 12;

bool has_word_of(std::string_view name, std::string_view words) {
  const std::string folded = lower_case(name.substr(name.rfind('.') + 1));
  return std::ranges::any_of(split(words, " "),
                             [&](std::string_view word) { return folded.find(word) != std::string::npos; });
}

/// Any other number may describe the problem, and a run on generated inputs might not show that it has been changed.
bool names_a_choice(std::string_view name) {
  return has_word_of(name, "tile ub buf block blk core loop base depth step db former factor chunk split slice order");
}

bool names_buffers(std::string_view name) { return has_word_of(name, "buf db depth"); }

std::vector<std::string> field_axes(const Candidate& from) {
  std::vector<std::string> axes;
  if (!from.result.plan) return axes;
  const TilingData& data = from.result.plan->data;
  for (const auto& [name, field] : leaves_of(data.layout())) {
    if (!field->is_integer() || !names_a_choice(name) || axes.size() == kMostFields) continue;
    if (json::to_integer(field_json({field}, data.bytes())) > 0 || has_word_of(name, "order")) {
      axes.push_back(fmt::format("{}{}", kEditPrefix, name));
    }
  }
  return axes;
}

}  // namespace

Moves::Moves(const Candidate& own)
    : platform_(own.request.platform),
      kind_(own.request.op->kind),
      all_cores_(kind_ == CoreKind::kCube ? platform_.cube_cores : platform_.vector_cores) {
  const std::vector<Macro> all = own.request.op->macros();
  for (const bool wants_buffers : {true, false}) {
    for (const Macro& macro : all) {
      const bool suits = macro.value > 0 && names_a_choice(macro.name) && names_buffers(macro.name) == wants_buffers;
      if (suits && macros_.size() < kMostMacros) {
        macros_.push_back({fmt::format("{}{}", kDefinePrefix, macro.name), macro.value});
      }
    }
  }
}

std::optional<int64_t> Moves::value_on(const std::string& axis, const Candidate& from) const {
  if (const auto set = from.settings.find(axis); set != from.settings.end()) return json::to_integer(set->second);
  if (const auto macro = index_of(macros_, axis)) return macros_[*macro].value;
  if (axis == kCores) return all_cores_;
  if (const auto figure = index_of(kPlatformFigures, axis)) return platform_.*kPlatformFigures.at(*figure).member;
  if (!from.result.plan) return std::nullopt;
  const Plan& plan = *from.result.plan;
  if (axis == kBlockDim) return plan.block_dim;
  const Names keys = split(std::string_view(axis).substr(kEditPrefix.size()), ".");
  const auto place = find_field(plan.data.layout(), std::vector<std::string>(keys.begin(), keys.end()));
  return place ? json::to_integer(field_json(*place, plan.data.bytes())) : std::nullopt;
}

double Moves::factor_to_all_cores(const Candidate& from) const {
  return share_of(all_cores_, value_on(kBlockDim, from).value_or(1));
}

std::vector<Move> Moves::singles(const Candidate& from) const {
  std::vector<Move> moves;
  const auto add = [&](const std::string& axis, std::initializer_list<double> factors) {
    for (const double factor : factors) moves.push_back({{axis, factor}});
  };
  for (const std::string& axis : field_axes(from)) has_word_of(axis, "order") ? add(axis, {0}) : add(axis, {2, 0.5});
  add(kBlockDim, {2, 0.5, factor_to_all_cores(from)});
  add(kCores, {7.0 / 8, 3.0 / 4, 2.0 / 3, 0.5, 0.25});
  add("ub_size", {2, 0.75, 0.5, 0.25});
  for (const char* figure : {"l1_size", "l0a_size", "l0b_size", "l0c_size"}) {
    if (kind_ == CoreKind::kCube) add(figure, {0.5});
  }
  for (const Macro& macro : macros_) {
    if (!names_buffers(macro.name) || macro.value > 3) {
      add(macro.name, {4, 0.5});
    } else if (value_on(macro.name, from) == 1) {
      add(macro.name, {2});
    }
  }
  return moves;
}

std::vector<Move> Moves::pairs(const Candidate& from) const {
  std::vector<std::string> axes = field_axes(from);
  axes.resize(std::min(axes.size(), kMostPairedFields));
  std::vector<Move> moves;
  for (const std::string& field : axes) {
    for (const Macro& macro : macros_) {
      if (value_on(macro.name, from) == 1) moves.push_back({{macro.name, 2}, {field, 0.5}});
    }
    for (const double factor : {factor_to_all_cores(from), 2.0}) {
      moves.push_back({{kBlockDim, factor}, {field, 1 / factor}});
    }
  }
  for (const std::string& first : axes) {
    for (const std::string& second : axes) {
      if (first != second) moves.push_back({{first, 2}, {second, 0.5}});
      if (first < second) moves.push_back({{first, 2}, {second, 2}});
    }
  }
  return moves;
}

std::optional<Settings> Moves::apply(const Move& move, const Candidate& from) const {
  constexpr double kLargest = 1 << 30;
  Settings settings = from.settings;
  for (const auto& [axis, factor] : move) {
    const std::optional<int64_t> old = value_on(axis, from);
    // A share of a count is rounded up, so that the shares still cover it.
    const double scaled = old == 0 ? 1 : std::ceil((static_cast<double>(old.value_or(0)) * factor) - 1e-6);
    if (!old || scaled > kLargest || static_cast<int64_t>(scaled) == old) return std::nullopt;
    settings[axis] = static_cast<int64_t>(scaled);
  }
  return settings;
}

}  // namespace tilecalc
