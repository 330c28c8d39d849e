#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lib/base/files/file.h"
#include "lib/formats/logs/fault.h"

namespace tilecalc {

/// The input of `decode`: either the bytes of one tiling struct, or the faults of a log.
struct RawInput {
  std::string file{};  // escaped for messages; empty for data on the command line
  Bytes bytes{};
  bool may_be_words = false;  // it was read as hex bytes, but looks like a list of words
  std::vector<Fault> faults{};
};

/// Reads a file, "-", or the arguments as data. Text that is not a log is hex, or words if `form` is given.
RawInput read_raw_input(std::span<const std::string> arguments, std::optional<WordForm> form);
RawInput read_raw_file(InputFile file, const std::string& path, std::optional<WordForm> form);

}  // namespace tilecalc
