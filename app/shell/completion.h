#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lib/model/operator.h"

namespace tilecalc::app {

/// The characters at which a word to complete starts.
inline constexpr std::string_view kCompletionBreaks = " \t=:,";

/// What `typed` could become, after the part of the line `before` it. None at all if it is a file's name.
/// `current` is the operator of the current case, or null.
std::optional<std::vector<std::string>> completions(std::string_view before, std::string_view typed,
                                                    const Operator* current);

}  // namespace tilecalc::app
