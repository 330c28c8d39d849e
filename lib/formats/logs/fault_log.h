#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lib/base/files/line_reader.h"
#include "lib/formats/logs/fault.h"

namespace tilecalc {

/// Extracts the facts from one line of a plog or an msaicerr report. Most lines have none. Markers are matched anywhere
/// in the line, because frameworks add text at both ends.
std::optional<Fault> read_log_line(std::string_view line);

/// Returns the process id in a prefix such as "[ERROR] RUNTIME(1234,python3):", or an empty view.
std::string_view process_of(std::string_view line);

/// Groups the lines of a log into faults. The lines of several processes may be interleaved, and one fault's lines may
/// come in two groups, as when the debug log and the run log are concatenated.
class FaultLog {
 public:
  void add_line(std::string_view line, int64_t number);

  /// Returns the faults in the order of their first lines.
  std::vector<Fault> faults() &&;

 private:
  struct LineGroup {
    std::string process;
    Fault fault;
    bool has_only_address;
  };

  std::vector<LineGroup> groups_;
  std::map<std::string, size_t, std::less<>> open_groups_;  // by process
  std::string last_process_;
};

/// Streams a log and returns its faults. Each line is also passed to `take_line`, if that is given.
std::vector<Fault> read_faults(LineReader& lines, const std::function<void(std::string_view)>& take_line = {});

}  // namespace tilecalc
