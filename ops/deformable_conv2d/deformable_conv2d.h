#pragma once

#include "ops/built_in.h"

// The pieces that `definition` puts together.
namespace tilecalc::deformable_conv2d {

void translate_call(RecordedCall& call);

/// Supplies `offset`, `kernel_size`, a unit stride and no padding, and spells out short lists. What is given stays.
void complete_shorthand(Case& request);

Reference reference(const Case& request, std::span<const Tensor> inputs, Threads& threads);

void kernel(Launch& launch, const Plan& plan);

Outline outline(const Plan& plan);

}  // namespace tilecalc::deformable_conv2d
