#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "lib/base/text.h"

namespace tilecalc {

/// How a tensor's axes lie in memory.
enum class Format : uint8_t { kNd, kNchw, kNhwc, kNcdhw, kNdhwc, kNcl, kHwcn, kNc1hwc0, kFractalZ, kFractalNz };

std::string_view to_text(Format format);

/// Takes any letter case, and the prefixes of CANN's tools.
std::optional<Format> parse_format(std::string_view spelling);
Names format_names();

}  // namespace tilecalc
