#pragma once

#include <span>

#include "lib/model/operator.h"

namespace tilecalc {

/// Checks what every operator requires of a case, and has the operator choose a plan. The plan is not audited yet.
Result choose_plan(const Case& request);

/// `choose_plan`, `edit_plan` and then `audit`. The result may refer to `request`, and so must not outlive it.
Result tile(const Case& request);

/// The same for the leading cases of one operator, which may be far quicker than one case at a time. It returns how
/// many it did, which is at least 1.
size_t tile_batch(std::span<const Case> requests, std::span<Result> results);

}  // namespace tilecalc
