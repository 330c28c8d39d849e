#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "lib/model/catalogue.h"

// Tab completion that the shell shares with bash and zsh. `typed` is the start of the name that is being completed.
namespace tilecalc::app {

using Candidates = std::vector<std::string>;

void add_candidates(Candidates& candidates, const Names& names, std::string_view suffix = "");
Candidates platform_candidates(std::string_view typed);

/// The many figures of time are offered only if no other figure starts with `typed`.
Names figure_candidates(std::string_view typed);

/// Completes the value in a shorthand argument. `argument` is the text before `typed`, as "x=8:". `op` may be null.
Candidates value_candidates(std::string_view argument, std::string_view typed, const Operator* op);

/// Returns the last operator that `arguments` name, or null if they name none.
const Operator* operator_among(const Names& arguments, const Catalogue& operators);

/// Keeps the candidates that start with `typed`. Letter case is ignored only if no candidate matches exactly.
void keep_matches(Candidates& candidates, std::string_view typed);

}  // namespace tilecalc::app
