#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "lib/model/platform.h"

namespace tilecalc {

/// Returns the parts defined under `platforms/`, family by family.
std::span<const Platform> built_in_parts();

/// Finds a part by its name in any letter case, with or without "Ascend". Returns nullptr if none matches.
const Platform* find_part(std::string_view name);

/// Finds the family that has this name, or else that of the part of this name.
std::optional<Soc> find_family(std::string_view name);

/// Returns the names of a family's parts.
Names parts_of(Soc soc);

/// The family must have parts.
const Platform& default_part(Soc soc);

}  // namespace tilecalc
