#pragma once

#include "lib/model/operator.h"

namespace tilecalc {

/// Applies the case's edits to a result from `choose_plan`. It throws an error for a field that the struct lacks, and
/// for a value that does not fit its field. A rejected case stays rejected.
void edit_plan(const Case& request, Result& result);

}  // namespace tilecalc
