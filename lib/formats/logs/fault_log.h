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

/// What one line of a plog or of an msaicerr report tells; none for most lines. Frameworks add text at both ends, so it
/// is matched anywhere.
std::optional<Fault> read_log_line(std::string_view line);

/// The id in "[ERROR] RUNTIME(1234,python3):"; empty if the line has none.
std::string_view process_of(std::string_view line);

/// Sorts the lines of a log into faults. Processes write side by side, and a fault's lines may stand in two runs, as
/// when the debug log and the run log are given one after the other.
class FaultLog {
 public:
  void add_line(std::string_view line, int64_t number);

  /// In the order of their first lines.
  std::vector<Fault> faults() &&;

 private:
  struct Run {
    std::string process;
    Fault fault;
    bool has_only_address;
  };

  std::vector<Run> runs_;
  std::map<std::string, size_t, std::less<>> open_runs_;  // by process
  std::string last_process_;
};

/// Streams a log. `take_line` gets every line too.
std::vector<Fault> read_faults(LineReader& lines, const std::function<void(std::string_view)>& take_line = {});

}  // namespace tilecalc
