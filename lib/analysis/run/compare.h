#pragma once

#include <functional>

#include "lib/analysis/run/selection.h"
#include "lib/base/system/threads.h"
#include "lib/model/run_report.h"

namespace tilecalc {

/// A `Reference` that is bound to one output.
using OutputReference = std::function<void(const Runs&, Expected&)>;

/// Compares the selected elements of `actual` with `golden` if that is not null, and otherwise with the reference. The
/// default tolerance comes from the reference in both cases. Without a reference, the default is equality.
Comparison compare(const Tensor& actual, const Tensor* golden, const OutputReference& reference,
                   const Selection& selection, Criterion criterion, Threads& threads);

}  // namespace tilecalc
