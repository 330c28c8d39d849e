#include "app/shell/completion.h"

#include <algorithm>

#include "app/shell/session.h"
#include "lib/cases/built_in.h"
#include "ops/operators.h"

namespace tilecalc::app {
namespace {

using Candidates = std::vector<std::string>;

void add(Candidates& candidates, const Names& names, std::string_view suffix = "") {
  for (const std::string_view name : names) candidates.push_back(fmt::format("{}{}", name, suffix));
}

Candidates platforms_for(std::string_view typed) {
  Candidates candidates;
  for (std::string_view name : names_of(built_in_parts())) {
    if (!typed.empty() && !lower_case(typed).starts_with('a')) drop_prefix(name, "Ascend");
    candidates.emplace_back(name);
  }
  return candidates;
}

/// For what follows `NAME=` in `word`.
Candidates values_in(std::string_view word, std::string_view typed, const Operator* op) {
  const std::string_view name = word.substr(0, word.find('='));
  if (name == "platform") return platforms_for(typed);
  Candidates candidates;
  if (word.ends_with(':')) add(candidates, dtype_names());
  const auto attribute = op != nullptr ? index_of(op->signature.attributes, name) : std::nullopt;
  const AttributeValue specimen = attribute ? op->signature.attributes[*attribute].default_value : AttributeValue();
  if (word.ends_with(':') || std::holds_alternative<Format>(specimen)) add(candidates, format_names());
  if (std::holds_alternative<bool>(specimen) || std::holds_alternative<std::vector<bool>>(specimen)) {
    add(candidates, {"true", "false"});
  }
  return candidates;
}

/// `words` are those before the one that is being typed.
Candidates words_after(const Names& words, std::string_view typed, const Operator* op) {
  if (!words.empty() && (words.back() == "-p" || words.back() == "--platform" || words.back() == "platforms")) {
    return platforms_for(typed);
  }
  Candidates candidates;
  const bool asks_about = words.size() == 1 && (words.front() == "help" || words.front() == "ops");
  if (words.empty() || words == Names{"help"}) add(candidates, Names(kShellCommands.begin(), kShellCommands.end()));
  if (words.empty() || (words.size() == 1 && std::ranges::count(kShellCommands, words.front()) > 0)) {
    for (const Operator* known : built_in_operators()) candidates.emplace_back(known->name);
  }
  if (op != nullptr && !asks_about) add(candidates, changeable_names(*op), "=");
  return candidates;
}

}  // namespace

std::optional<Candidates> completions(std::string_view before, std::string_view typed, const Operator* current) {
  Names words = split(before, " \t");
  const std::string_view word = words.back();
  words.pop_back();
  std::erase(words, "");
  const bool takes_files =
      !words.empty() && (words.front() == "save" || words.front() == "check" || words.back() == "--html");
  if (takes_files) return std::nullopt;

  const Operator* op = current;
  for (const std::string_view earlier : words) {
    if (const Operator* named = find_operator(built_in_operators(), earlier)) op = named;
  }
  Candidates candidates = word.empty() ? words_after(words, typed, op) : values_in(word, typed, op);
  // Another letter case counts only if the typed one finds nothing.
  const bool is_exact =
      std::ranges::any_of(candidates, [&](const std::string& name) { return name.starts_with(typed); });
  std::erase_if(candidates, [&](const std::string& name) {
    return is_exact ? !name.starts_with(typed) : !lower_case(name).starts_with(lower_case(typed));
  });
  return candidates;
}

}  // namespace tilecalc::app
