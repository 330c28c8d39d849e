#include "app/common/candidates.h"

#include <algorithm>

#include "lib/formats/platforms/parts.h"
#include "lib/formats/platforms/profile.h"
#include "lib/formats/platforms/time_figures.h"

namespace tilecalc::app {

void add_candidates(Candidates& candidates, const Names& names, std::string_view suffix) {
  for (const std::string_view name : names) candidates.push_back(fmt::format("{}{}", name, suffix));
}

Names figure_candidates(std::string_view typed) {
  Names names = figure_names();
  const auto is_usual_match = [&](std::string_view name) { return name.starts_with(typed) && !is_time_figure(name); };
  if (std::ranges::any_of(names, is_usual_match)) std::erase_if(names, is_time_figure);
  return names;
}

Candidates platform_candidates(std::string_view typed) {
  Candidates candidates;
  for (std::string_view name : names_of(built_in_parts())) {
    if (!typed.empty() && !lower_case(typed).starts_with('a')) drop_prefix(name, "Ascend");
    candidates.emplace_back(name);
  }
  return candidates;
}

Candidates value_candidates(std::string_view argument, std::string_view typed, const Operator* op) {
  const std::string_view name = argument.substr(0, argument.find('='));
  if (name == "platform") return platform_candidates(typed);
  Candidates candidates;
  const Vocabulary vocabulary = op != nullptr ? op->signature.vocabulary : Vocabulary::kCommon;
  if (argument.ends_with(':')) add_candidates(candidates, dtype_names(vocabulary));
  const auto attribute = op != nullptr ? index_of(op->signature.attributes, name) : std::nullopt;
  const AttributeValue specimen = attribute ? op->signature.attributes[*attribute].default_value : AttributeValue();
  if (argument.ends_with(':') || std::holds_alternative<Format>(specimen)) {
    add_candidates(candidates, format_names(vocabulary));
  }
  if (std::holds_alternative<bool>(specimen) || std::holds_alternative<std::vector<bool>>(specimen)) {
    add_candidates(candidates, {"true", "false"});
  }
  return candidates;
}

const Operator* operator_among(const Names& arguments, const Catalogue& operators) {
  const Operator* op = nullptr;
  for (const std::string_view argument : arguments) {
    if (const Operator* named = operators.find(argument)) op = named;
  }
  return op;
}

void keep_matches(Candidates& candidates, std::string_view typed) {
  const bool is_exact =
      std::ranges::any_of(candidates, [&](const std::string& name) { return name.starts_with(typed); });
  std::erase_if(candidates, [&](const std::string& name) {
    return is_exact ? !name.starts_with(typed) : !lower_case(name).starts_with(lower_case(typed));
  });
}

}  // namespace tilecalc::app
