#pragma once

#include <span>
#include <string_view>

#include "lib/model/platform.h"

namespace tilecalc {

/// The parts under `platforms/`, family by family.
std::span<const Platform> built_in_parts();

/// In any letter case, with or without "Ascend"; null if there is none.
const Platform* find_part(std::string_view name);

const Platform& default_part(Soc soc);

}  // namespace tilecalc
