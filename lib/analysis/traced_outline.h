#pragma once

#include <memory>

#include "lib/model/operator.h"

namespace tilecalc {

/// Runs a kernel's source, dry if it can, and adds to an outline the shares, the traffic and the buffers that it shows.
/// If the kernel cannot run, it adds a remark and returns no trace. The stages refer to the names in the trace, and the
/// notes are left out of the problems.
Execution outline_from_run(const Case& request, const Result& result, Timing timing, Outline& outline, Stages& stages);

}  // namespace tilecalc
