#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lib/base/files/line_reader.h"
#include "lib/formats/logs/host_failures.h"

namespace tilecalc {

/// Returns whether the start of a file has a line of CANN's logger. It is then a log, whatever bytes it has besides.
bool has_logger_line(std::string_view head);

/// Groups the lines of a log into faults. The lines of several processes may be interleaved, and one fault's lines may
/// come in two groups, as when the debug log and the run log are concatenated.
class FaultLog {
 public:
  /// `may_be_cut` is true if the file ends inside the line.
  void add_line(std::string_view line, int64_t number, bool may_be_cut = false);

  /// Streams a file into the log, and returns whether a line of it told of a fault. Each line is also passed to
  /// `take_line`, if that is given. A stream, unlike a file, may be endless, and has a limit.
  bool read(LineReader& lines, const std::function<void(std::string_view)>& take_line = {});

  /// Returns the faults in the order of their first lines.
  std::vector<Fault> faults() &&;

 private:
  struct LineGroup {
    std::string process;
    Fault fault;
    bool has_only_cores;  // all its lines so far are the device's reports on single cores
    bool ends_with_data;  // its last line is a tiling_data line
  };

  static bool continues(const LineGroup& group, const Fault& line);
  void add_facts(Fault facts);

  std::vector<LineGroup> groups_;
  std::map<std::string, size_t, std::less<>> open_groups_;  // by process
  std::string last_process_;
  std::string file_;
  int64_t telling_lines_ = 0;
  HostFailures host_failures_;
};

}  // namespace tilecalc
