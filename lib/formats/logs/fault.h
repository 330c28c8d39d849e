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

/// The device's report on one core that failed.
struct CoreError {
  std::string kind{};  // as the log has it, such as "aivec"
  std::optional<uint64_t> core{};
  std::optional<uint64_t> block{};
  std::string code{};
  std::string text{};
  std::optional<uint64_t> serial{};
  std::optional<uint64_t> arguments_address{};

  bool operator==(const CoreError&) const = default;
};

/// A case that an operator's tiling refused, so that nothing was launched.
struct LoggedRefusal {
  std::string op{};
  std::string message{};  // empty if the log has none
  std::string function{};
  std::string file{};
  std::optional<uint64_t> line{};

  bool operator==(const LoggedRefusal&) const = default;
};

/// A kernel that did not compile, because its buffers do not fit a memory.
struct LoggedOverflow {
  std::string memory;
  int64_t needed;  // in bytes
  int64_t available;

  bool operator==(const LoggedOverflow&) const = default;
};

/// What a log or an error report says about one launch of a kernel, or about why there was none.
struct Fault {
  std::string file;
  int64_t line = 0;  // the first line that tells of the launch
  std::optional<uint64_t> device;
  std::optional<std::string> task;
  std::optional<std::string> kernel_name;
  std::optional<std::string> node_name;
  std::optional<std::string> node_type;
  std::optional<std::string> function;
  std::optional<uint64_t> logged_key;  // of the tiling_key line
  std::optional<uint64_t> launch_key;  // of the line with argsSize, where it is often left at 0
  std::optional<uint64_t> block_dim;
  LoggedTensors inputs;
  LoggedTensors outputs;
  std::vector<CoreError> core_errors;
  std::optional<LoggedRefusal> refusal;
  std::optional<LoggedOverflow> overflow;
  bool is_cut = false;  // the file ends inside a number or a name of its last line

  std::optional<uint64_t> arguments_address;
  std::optional<uint64_t> arguments_size;
  ArgumentLines arguments_before;
  ArgumentLines arguments_after;

  std::vector<std::string> data_lines;  // what follows each "tiling_data:"
  std::optional<Bytes> report_int32;
  std::optional<Bytes> report_int64;
  std::map<uint64_t, std::string> printed_pieces;  // the text of each PrintTilingData[N] line, by N

  /// Returns the operator's name, or an empty string if the log does not give it.
  std::string op() const;

  /// Is true if `op` is only the name of the kernel's function, which need not be that of an operator.
  bool has_only_function_name() const;

  std::optional<uint64_t> key() const;

  /// Is true if the key is 0 only by a field that CANN often leaves unset.
  bool has_doubtful_key() const;

  bool was_launched() const { return !refusal && !overflow; }

  /// Picks the most reliable source with `struct_size` bytes (0 if unknown), or else the longest source.
  LoggedData tiling_data(size_t struct_size) const;

  /// Returns the words up to the first gap. A kernel may overwrite them, so those logged before it ran are preferred.
  std::vector<uint64_t> arguments() const;
};

}  // namespace tilecalc
