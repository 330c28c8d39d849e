#pragma once

#include "ops/built_in.h"

// The pieces that `definition` puts together. Each is in the source file of its name.
namespace tilecalc::matmul {

void translate_call(RecordedCall& call);

Reference reference(const Case& request, std::span<const Tensor> inputs, Threads& threads);

}  // namespace tilecalc::matmul
