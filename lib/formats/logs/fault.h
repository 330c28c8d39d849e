#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "lib/formats/tiling_data/raw_text.h"

namespace tilecalc {

/// As the log spells it.
struct LoggedTensor {
  std::string shape;  // "8,1024"
  std::string dtype;
  std::string format;

  bool operator==(const LoggedTensor&) const = default;
};

/// By position.
using LoggedTensors = std::map<uint64_t, LoggedTensor>;

/// A kernel's arguments: the words of each line, by the index of the first.
using ArgumentLines = std::map<uint64_t, std::vector<uint64_t>>;

/// Tiling data, and the kind of line that it came from.
struct LoggedData {
  Bytes bytes;
  std::string_view source;
};

/// What a log or an error report says about one launch of a kernel.
struct Fault {
  int64_t line = 0;  // the first
  std::optional<uint64_t> device;
  std::optional<std::string> task;
  std::optional<std::string> kernel_name;
  std::optional<std::string> node_name;
  std::optional<std::string> node_type;
  std::optional<std::string> function;
  std::optional<uint64_t> logged_key;
  std::optional<uint64_t> block_dim;
  LoggedTensors inputs;
  LoggedTensors outputs;

  std::optional<uint64_t> arguments_address;
  std::optional<uint64_t> arguments_size;
  ArgumentLines arguments_before;
  ArgumentLines arguments_after;

  std::optional<std::string> data_line;  // what follows "tiling_data:"
  std::optional<Bytes> report_int32;
  std::optional<Bytes> report_int64;
  std::map<uint64_t, std::string> printed_pieces;

  /// Empty if the log does not tell.
  std::string op() const;
  std::optional<uint64_t> key() const;

  /// From the best of the sources that cover the struct, or else the longest. `struct_size` is 0 if it is not known.
  LoggedData tiling_data(size_t struct_size) const;

  /// From word 0 up to the first that is missing. A kernel may overwrite them, so those from before it ran come first.
  std::vector<uint64_t> arguments() const;
};

}  // namespace tilecalc
