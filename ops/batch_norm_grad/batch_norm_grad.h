#pragma once

#include "ops/built_in.h"

// The pieces that `definition` puts together.
namespace tilecalc::batch_norm_grad {

void translate_call(RecordedCall& call);

/// Makes dy like x, or x like dy, and the other inputs float32 with a value for each channel. What is given stays.
void complete_shorthand(Case& request);

ValueRange input_range(size_t input);

Reference reference(const Case& request, std::span<const Tensor> inputs, Threads& threads);
int64_t reference_bytes(const Case& request);

}  // namespace tilecalc::batch_norm_grad
