#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "lib/base/text.h"
#include "lib/model/dtype.h"

namespace tilecalc {

/// How a tensor's axes lie in memory. Higher values stand for the rest of `Vocabulary::kAllOfCann`.
enum class Format : uint8_t { kNd, kNchw, kNhwc, kNcdhw, kNdhwc, kNcl, kHwcn, kNc1hwc0, kFractalZ, kFractalNz };

std::string_view to_text(Format format);

/// The format's number in CANN's `ge::Format`.
int32_t cann_number(Format format);
std::optional<Format> format_numbered(int64_t number);

/// Takes any letter case, and the prefixes of CANN's tools.
std::optional<Format> parse_format(std::string_view spelling, Vocabulary vocabulary = Vocabulary::kCommon);
Names format_names(Vocabulary vocabulary = Vocabulary::kCommon);

}  // namespace tilecalc
