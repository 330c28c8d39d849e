#pragma once

#include <optional>
#include <string_view>

#include "lib/formats/platforms/profile.h"

// These functions read the two formats in which CANN describes a chip.
namespace tilecalc {

/// Returns whether some line opens an INI section, which never happens in a JSON profile.
bool is_platform_config(std::string_view text);

/// Reads the text of a `platform_config` .ini file.
Profile read_platform_config(std::string_view text);

/// Reads the JSON of a tiling unit test, or just its `hardware_info`. Returns nullopt if `object` is neither.
std::optional<Profile> read_hardware_info(const json::Node& object);

}  // namespace tilecalc
