#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "lib/formats/tiling_data.h"

namespace tilecalc {

/// A tensor's fields, spelt as in the log.
struct LoggedTensor {
  std::string shape;  // "8,1024"
  std::string dtype;
  std::string format;

  bool operator==(const LoggedTensor&) const = default;
};

/// Maps a tensor's index among the inputs, or the outputs, to the tensor.
using LoggedTensors = std::map<uint64_t, LoggedTensor>;

/// A kernel's logged arguments. Each entry holds the words of one line, under the index of its first word.
using ArgumentLines = std::map<uint64_t, std::vector<uint64_t>>;

/// Tiling data, and the kind of line that it came from.
struct LoggedData {
  Bytes bytes;
  std::string_view source;
};

/// What a log or an error report says about one launch of a kernel.
struct Fault {
  int64_t line = 0;  // the first line that tells of the launch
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
  std::map<uint64_t, std::string> printed_pieces;  // the text of each PrintTilingData[N] line, by N

  /// Returns the operator's name, or an empty string if the log does not give it.
  std::string op() const;
  std::optional<uint64_t> key() const;

  /// Picks the most reliable source with `struct_size` bytes (0 if unknown), or else the longest source.
  LoggedData tiling_data(size_t struct_size) const;

  /// Returns the words up to the first gap. A kernel may overwrite them, so those logged before it ran are preferred.
  std::vector<uint64_t> arguments() const;
};

}  // namespace tilecalc
