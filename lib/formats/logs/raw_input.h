#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lib/formats/logs/fault.h"

namespace tilecalc {

/// A bare struct, or the faults of a log.
struct RawInput {
  std::string file{};  // fit for a message; empty for data on the command line
  Bytes bytes{};
  bool may_be_words = false;  // though it was read as hex
  std::vector<Fault> faults{};
};

/// From a file, "-", or the data itself. Text that is no log is hex, unless there is a `form`.
RawInput read_raw_input(std::span<const std::string> arguments, std::optional<WordForm> form);

}  // namespace tilecalc
