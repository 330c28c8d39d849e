#pragma once

#include <string>
#include <vector>

#include "lib/plugin/client/build/paths.h"

namespace tilecalc {

struct FoundOperator {
  std::string name;
  Path folder;           // whose sources are to be built
  Paths others{};        // folders that have an operator of this name too
  bool is_tied = false;  // one of those is no deeper, so nothing speaks for `folder`
};

/// Lists the operators of one operator's folder or of a whole repository, from the text of their sources.
std::vector<FoundOperator> operators_under(const Path& top);

}  // namespace tilecalc
