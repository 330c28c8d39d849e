#pragma once

#include "lib/base/system/threads.h"
#include "lib/model/run_report.h"

namespace tilecalc {

/// No bit of them depends on the threads, or on the machine.
Statistics statistics_of(const Tensor& tensor, Threads& threads);

}  // namespace tilecalc
