#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lib/formats/logs/fault.h"

namespace tilecalc {

/// Finds the failures that come before any launch: a tiling that refuses its case, and a compiler that finds a memory
/// too small. A failure that is logged again, as by each worker of a job, counts once.
class HostFailures {
 public:
  /// Returns the failure that this line completes, if it is a new one.
  std::optional<Fault> add_line(std::string_view line, int64_t number);

 private:
  /// The first message of a chain of errors, which is the cause of the others.
  struct Cause {
    LoggedRefusal refusal;
    int64_t line;
  };

  void note_message(std::string_view line, int64_t number);

  /// Returns the operator if this is the line that names one whose tiling has failed.
  std::optional<std::string> refusing_op(std::string_view line, int64_t number);
  std::optional<Fault> read_refusal(std::string_view line, int64_t number);
  const std::string& follow_process(std::string_view line);

  std::map<std::string, Cause> causes_;     // by process
  std::map<std::string, int64_t> unnamed_;  // by process, the line of a refusal whose operator is still to come
  std::string last_process_;
  std::vector<Fault> recent_;
};

}  // namespace tilecalc
