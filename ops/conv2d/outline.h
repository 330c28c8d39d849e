#pragma once

#include <cstdint>
#include <vector>

#include "lib/model/plan.h"
#include "lib/tiling/outline.h"

namespace tilecalc::conv2d {

std::vector<KeyPart> key_parts(uint64_t number);
Outline outline(const Plan& plan);

}  // namespace tilecalc::conv2d
