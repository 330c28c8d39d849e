#pragma once

#include <optional>
#include <string_view>

#include "lib/formats/logs/fault.h"

namespace tilecalc {

/// What one line of a plog or of an msaicerr report tells; none for most lines. Frameworks add text at both ends, so it
/// is matched anywhere.
std::optional<Fault> read_log_line(std::string_view line);

/// The id in "[ERROR] RUNTIME(1234,python3):"; empty if the line has none.
std::string_view process_of(std::string_view line);

}  // namespace tilecalc
