#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "ops/built_in.h"

// The pieces that `definition` puts together.
namespace tilecalc::conv2d {

void translate_call(RecordedCall& call);

Reference reference(const Case& request, std::span<const Tensor> inputs, Threads& threads);

void kernel(Launch& launch, const Plan& plan);

std::vector<TemplateArgument> template_arguments(uint64_t number);
Outline outline(const Plan& plan);

/// Why the case is refused before a route is looked for.
std::optional<Message> fault_in(const Case& request);

}  // namespace tilecalc::conv2d
