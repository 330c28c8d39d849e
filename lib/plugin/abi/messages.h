#pragma once

#include <cstddef>

#include "lib/base/system/encoding.h"
#include "lib/plugin/abi/interface.h"

// Every message between tilecalc and its worker. The two always come from one build, so the messages have no version.
// A plugin file sees only `interface.h`, which has one.
namespace tilecalc::protocol {

using Bytes = std::span<const std::byte>;

/// The worker's first message: the plugin's description, or the reason why it cannot be loaded.
struct Greeting {
  std::string_view json;
  TILECALC_MESSAGE(json)
};

// From tilecalc to the worker.

struct Platform : TilecalcPlatform {
  TILECALC_MESSAGE(name, soc, cube_cores, vector_cores, ub_size, l1_size, l0a_size, l0b_size, l0c_size, bt_size,
                   l2_size, block_size, vector_length, reserved_bytes, system_workspace)
};

/// Types and formats are CANN's numbers, here and in `Output`.
struct Tensor {
  int32_t dtype;
  int32_t format;
  std::span<const int64_t> extents;
  std::optional<Bytes> values;
  bool is_given = false;  // of an output: its extents are the case's own, and win over those that are inferred
  std::optional<int32_t> origin_format{};
  std::optional<std::span<const int64_t>> origin_extents{};
  std::span<const int64_t> strides{};
  int64_t offset = -1;  // unless it is a view
  TILECALC_MESSAGE(dtype, format, extents, values, is_given, origin_format, origin_extents, strides, offset)
};

/// A declared input or output. An absent one has no tensors.
struct Port {
  bool is_list;
  std::vector<Tensor> tensors;
  TILECALC_MESSAGE(is_list, tensors)
};

struct List {
  uint64_t size;
  Bytes items;
  TILECALC_MESSAGE(size, items)
};

/// An attribute's value is the bytes of a scalar or a text, or a list, or a list of lists.
using Attribute = std::variant<Bytes, List, std::vector<List>>;

/// Asks the worker to tile one case.
struct Request {
  uint32_t op;  // the operator's position in the plugin's description
  bool logs_every_level;
  TilecalcCaller caller;
  bool tiling_only;
  int32_t deterministic;
  std::optional<const char*> compile_info;
  std::optional<const char*> compile_info_bytes;
  Platform platform;
  std::vector<Port> inputs;
  std::vector<Port> outputs;
  std::vector<std::optional<Attribute>> attributes;
  TILECALC_MESSAGE(op, logs_every_level, caller, tiling_only, deterministic, compile_info, compile_info_bytes, platform,
                   inputs, outputs, attributes)
};

// From the worker to tilecalc.

/// Says which of the plugin's functions the worker is in.
enum class Step : uint8_t { kIdle, kInferTypes, kInferShapes, kParse, kTile };

struct LogLine {
  uint32_t level;  // a `TilecalcLevel`
  uint32_t line;
  std::string_view file;
  std::string_view text;
  TILECALC_MESSAGE(level, line, file, text)
};

/// The plugin threw an exception that nothing caught, so a `Death` follows.
struct Exception {
  std::string_view text;
  TILECALC_MESSAGE(text)
};

/// The plugin called a function whose code is not published. That ends the server, so a `Death` follows.
struct ClosedSource {
  std::string_view function;
  TILECALC_MESSAGE(function)
};

/// A step of a tiling template, such as `IsCapable`, has begun. This is posted only under `logs_every_level`.
struct StepEntered {
  uint64_t object;  // the address of the template
  std::string_view class_name;
  std::string_view step;
  TILECALC_MESSAGE(object, class_name, step)
};

enum class StepOutcome : uint8_t { kStatus, kNotCapable, kThrown };

/// The innermost step that has begun has ended. A capable template gives the status of success.
struct StepLeft {
  StepOutcome outcome;
  uint32_t status;
  TILECALC_MESSAGE(outcome, status)
};

/// What the worker has seen of the plugin's code during a case. `TilecalcExtension` describes the numbers.
struct Observed {
  uint32_t uses;
  uint32_t mixed_block_dim;
  uint32_t port_without_values;
  std::string_view printed;  // the end of what the last step printed
  TILECALC_MESSAGE(uses, mixed_block_dim, port_without_values, printed)
};

/// A step returned a status other than success.
struct Failure {
  Step step;
  uint32_t status;
  Observed observed;
  TILECALC_MESSAGE(step, status, observed)
};

struct Death {
  Step step;
  int wait_status;
  std::string_view place;  // "tiling.cpp:42", or empty
  Observed observed;
  TILECALC_MESSAGE(step, wait_status, place, observed)
};

/// Its shape is the inferred one, even if the tiling function was given another.
struct Output {
  int32_t dtype;
  int32_t format;
  bool is_inferred;
  uint64_t rank;  // as the plugin set it, which may be more than there are `extents`
  std::span<const int64_t> extents;
  TILECALC_MESSAGE(dtype, format, is_inferred, rank, extents)
};

/// `TilecalcTiling` describes the members of the same names.
struct Tiling {
  uint64_t key;
  uint64_t workspace_size;
  uint64_t data_size;
  uint32_t block_dim;
  std::optional<uint32_t> schedule_mode;
  uint32_t struct_number;
  uint32_t key_list_number;
  std::span<const uint64_t> key_values;
  Bytes data;
  std::vector<Output> outputs;
  Observed observed{};
  bool needs_compile_info = false;  // the tiling fails without it. This is tried only under `logs_every_level`
  TILECALC_MESSAGE(key, workspace_size, data_size, block_dim, schedule_mode, struct_number, key_list_number, key_values,
                   data, outputs, observed, needs_compile_info)
};

/// A request gets any number of the first kinds, and then one `Failure`, `Death` or `Tiling`.
using Reply = std::variant<LogLine, Exception, ClosedSource, StepEntered, StepLeft, Failure, Death, Tiling>;

}  // namespace tilecalc::protocol
