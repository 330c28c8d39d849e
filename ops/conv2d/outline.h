#pragma once

#include <cstdint>
#include <vector>

#include "lib/model/outline.h"
#include "lib/model/plan.h"

namespace tilecalc::conv2d {

std::vector<TemplateArgument> template_arguments(uint64_t number);
Outline outline(const Plan& plan);

}  // namespace tilecalc::conv2d
