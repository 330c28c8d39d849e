#pragma once

#include <span>

#include "lib/analysis/run/compare.h"

namespace tilecalc {

/// Gives the wanted values of an output with the tolerance for a kernel whose steps are not known. An element may be
/// off by a fraction of its own size and of the typical element's, and that fraction follows from the coarsest float
/// among the output and the inputs. An integer must be equal. The result refers to `wanted`.
OutputReference with_general_tolerance(const Tensor& wanted, Dtype output, std::span<const Tensor> inputs);

}  // namespace tilecalc
