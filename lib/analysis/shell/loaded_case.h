#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "lib/model/catalogue.h"

namespace tilecalc {

/// A case from a file, as the lines of the shell would give it.
struct LoadedCase {
  std::vector<std::string> arguments;  // the operator, and then the changes that `CurrentCase` takes
  std::vector<std::string> remarks;    // about what was left behind
};

/// Reads the case of this name or number from a file, or the first case if `which` is empty.
LoadedCase load_case(const std::string& path, std::string_view which, const Catalogue& operators);

}  // namespace tilecalc
