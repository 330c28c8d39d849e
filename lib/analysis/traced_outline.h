#pragma once

#include <memory>

#include "lib/model/operator.h"

namespace tilecalc {

/// Runs a kernel's source, dry if it can, and adds to an outline the shares, the traffic and the buffers that it shows.
/// If the kernel cannot run, it adds a remark and returns null. The stages refer to the names in the trace.
std::shared_ptr<const KernelTrace> outline_from_run(const Case& request, const Result& result, Outline& outline,
                                                    Stages& stages);

}  // namespace tilecalc
