#pragma once

#include "ops/built_in.h"
#include "ops/matmul/grid.h"

// The pieces that `definition` puts together.
namespace tilecalc::matmul {

void translate_call(RecordedCall& call);

Stages stages(const Plan& plan);
void single_core_kernel(Launch& launch, const Plan& plan);
void multi_core_kernel(Launch& launch, const Plan& plan);
Outline outline(const Plan& plan, Grid grid);

Reference reference(const Case& request, std::span<const Tensor> inputs, Threads& threads);

}  // namespace tilecalc::matmul
