#pragma once

#include <optional>
#include <string_view>

#include "lib/formats/platforms/profile.h"

// The two ways in which CANN describes a chip.
namespace tilecalc {

/// Whether some line opens a section, as no line of a JSON profile does.
bool is_platform_config(std::string_view text);

/// From the text of a `platform_config` .ini file.
Profile read_platform_config(std::string_view text);

/// From the JSON of a tiling unit test, or the `hardware_info` in it. None if `object` is neither.
std::optional<Profile> read_hardware_info(const json::Node& object);

}  // namespace tilecalc
