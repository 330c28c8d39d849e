#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "lib/model/catalogue.h"

// What the prompt and the system's shells both complete. `typed` is the start of the name that is being completed.
namespace tilecalc::app {

using Candidates = std::vector<std::string>;

void add_candidates(Candidates& candidates, const Names& names, std::string_view suffix = "");
Candidates platform_candidates(std::string_view typed);

/// For what follows `NAME=` in a case's word. `argument` ends before `typed`, and `op` may be null.
Candidates value_candidates(std::string_view argument, std::string_view typed, const Operator* op);

/// The last operator among `arguments`; null if there is none.
const Operator* operator_among(const Names& arguments, const Catalogue& operators);

/// Another letter case counts only if the typed one finds nothing.
void keep_matches(Candidates& candidates, std::string_view typed);

}  // namespace tilecalc::app
