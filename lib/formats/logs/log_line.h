#pragma once

#include <optional>
#include <string_view>

#include "lib/formats/logs/fault.h"

namespace tilecalc {

/// Extracts the facts from one line of a plog or an msaicerr report. Most lines have none. Markers are matched anywhere
/// in the line, because frameworks add text at both ends.
std::optional<Fault> read_log_line(std::string_view line);

/// Removes the number or word at the end of a line that the end of its file may have cut.
std::string_view without_cut_token(std::string_view line);

/// Returns the process id in a prefix such as "[ERROR] RUNTIME(1234,python3):" or "(Worker pid=1234)", or an empty
/// view.
std::string_view process_of(std::string_view line);

}  // namespace tilecalc
