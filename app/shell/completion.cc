#include "app/shell/completion.h"

#include <algorithm>

#include "app/common/candidates.h"
#include "app/common/catalogue.h"
#include "app/shell/session.h"

namespace tilecalc::app {
namespace {

/// `words` are those before the one that is being typed.
Candidates words_after(const Names& words, std::string_view typed, const Operator* op) {
  if (!words.empty() && (words.back() == "-p" || words.back() == "--platform" || words.back() == "platforms")) {
    return platform_candidates(typed);
  }
  Candidates candidates;
  const bool asks_about = words.size() == 1 && (words.front() == "help" || words.front() == "ops");
  if (words.empty() || words == Names{"help"}) {
    add_candidates(candidates, Names(kShellCommands.begin(), kShellCommands.end()));
  }
  if (words.empty() || (words.size() == 1 && std::ranges::count(kShellCommands, words.front()) > 0)) {
    add_candidates(candidates, operator_names(known_operators()));
  }
  if (op != nullptr && !asks_about) add_candidates(candidates, changeable_names(*op), "=");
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

  const Operator* named = operator_among(words);
  const Operator* op = named != nullptr ? named : current;
  Candidates candidates = word.empty() ? words_after(words, typed, op) : value_candidates(word, typed, op);
  keep_matches(candidates, typed);
  return candidates;
}

}  // namespace tilecalc::app
