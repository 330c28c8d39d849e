#pragma once

#include <elfutils/libdw.h>

#include <optional>
#include <string_view>
#include <vector>

#include "lib/base/json/value.h"

namespace tilecalc::worker {

std::vector<Dwarf_Die> children_of(Dwarf_Die entry);
std::optional<Dwarf_Die> referred_to(Dwarf_Die entry, unsigned attribute);

/// Returns the entry's name, or "" if it has none.
std::string_view name_of(Dwarf_Die entry);

/// Describes a struct in the JSON of a plugin's description. Returns null if the type is no struct, or only declared.
json::Value describe_struct(Dwarf_Die type, std::string_view fallback_name);

}  // namespace tilecalc::worker
