#pragma once

#include <string>
#include <vector>

#include "lib/model/operator.h"

namespace tilecalc {

struct Retiling {
  std::string flags;  // that give its platform, as in "--set vector_cores=7"
  Result result;
};

/// Tiles a case for other counts of cores and for a smaller UB, and returns the plans that differ from each other and
/// from the case's own. They fit the case's platform too, so they can run there. None of them is edited.
std::vector<Retiling> other_tilings(const Case& request, const Result& result);

}  // namespace tilecalc
