#include "lib/formats/logs/log_line.h"

#include <algorithm>

#include "lib/base/format.h"
#include "lib/formats/logs/markers.h"

namespace tilecalc {
namespace {

using markers::after;
using markers::before;
using markers::number_after;
using markers::text_after;
using markers::without_leading;

/// The logger cuts a line at about this length. The exact limit depends on the line's prefix.
constexpr size_t kNearLineLimit = 1000;

std::optional<std::string> task_in(std::string_view line) {
  const auto stream = number_after(line, " stream_id");
  const auto task = number_after(line, " task_id");
  return stream && task ? std::optional(fmt::format("{}/{}", *stream, *task)) : std::nullopt;
}

/// Reads text such as "0;shape:[8,1024];format:ND;dtype:DT_FLOAT;…".
bool read_tensor(std::string_view text, LoggedTensors& tensors) {
  const auto index = take_unsigned(text);
  const auto shape = text_after(text, "shape:[", "]");
  const auto dtype = text_after(text, "dtype:");
  if (!index || !shape || !dtype || dtype->empty() || dtype->ends_with('_')) return false;
  tensors[*index] = {.shape = *shape, .dtype = *dtype, .format = text_after(text, "format:").value_or("ND")};
  return true;
}

/// Reads "(0 to 20) after execute:0x1, 0, …", " before execute(0 to 19): 0x1 0 …" or " after execute: 1, 0, …".
bool read_arguments(std::string_view text, bool may_be_cut, Fault& fault) {
  const size_t colon = text.find(':');
  const std::string_view heading = text.substr(0, colon);
  if (colon == std::string_view::npos || heading.find(" execute") == std::string_view::npos) return false;
  const uint64_t first = number_after(heading, "(").value_or(0);
  const uint64_t last = number_after(heading, " to ").value_or(UINT64_MAX);
  std::vector<uint64_t> words;
  text.remove_prefix(colon + 1);
  while (first + words.size() <= last) {
    text = without_leading(text, " ,");
    const auto word = take_unsigned(text);
    // A word is cut short if the line ends before its last word, or if another log's line was appended to it.
    const bool is_early = last != UINT64_MAX && first + words.size() + 1 < last;
    const bool is_cut = text.empty() ? may_be_cut || is_early : text.starts_with('[') && !text.starts_with("[FUNC:");
    if (!word || is_cut) break;
    words.push_back(*word);
  }
  if (words.empty()) return false;
  (heading.find("before") != std::string_view::npos ? fault.arguments_before : fault.arguments_after)[first] = words;
  return true;
}

/// Reads the text that follows "[AIC_INFO]".
bool read_kernel_info(std::string_view text, bool may_be_cut, Fault& fault) {
  if (drop_prefix(text, "args")) return read_arguments(text, may_be_cut, fault);
  if (drop_prefix(text, "input:")) return read_tensor(text, fault.inputs);
  if (drop_prefix(text, "output:")) return read_tensor(text, fault.outputs);
  if (text.starts_with("tiling_key:")) {
    fault.logged_key = number_after(text, ":");
  } else if (text.starts_with("block_dim:")) {
    fault.block_dim = number_after(text, ":");
  } else if (drop_prefix(text, "tiling_data:")) {
    fault.data_lines.emplace_back(before(text, "[FUNC:"));
  } else if (text.starts_with("dev_func:")) {
    fault.function = text_after(text, ":");
  } else if (text.starts_with("node_name:")) {
    fault.node_name = text_after(text, ":", ",");
    fault.node_type = text_after(text, "node_type:");
    fault.task = task_in(text);
  } else {
    return false;
  }
  return true;
}

/// Reads a list such as " [8192, 0, 8]". If it is not closed, its last number may be cut short, and is dropped.
std::optional<Bytes> report_words(std::string_view text, WordForm form) {
  if (!trim(text).starts_with('[')) return std::nullopt;
  const size_t close = text.find(']');
  return bytes_of_words(text.substr(0, close != std::string_view::npos ? close : text.rfind(',') + 1), form);
}

bool read_report(std::string_view line, Fault& fault) {
  if (const auto narrow = after(line, "tiling data in int32:")) {
    fault.report_int32 = report_words(*narrow, WordForm::kInt32);
  }
  if (const auto wide = after(line, "tiling data in int64:")) {
    fault.report_int64 = report_words(*wide, WordForm::kInt64);
  }
  return fault.report_int32 || fault.report_int64;
}

/// Reads the text that follows "PrintTilingData[", such as "1]: 8192 0 8".
bool read_printed_piece(std::string_view text, Fault& fault) {
  const auto index = take_unsigned(text);
  if (!index || !drop_prefix(text, "]:")) return false;
  drop_prefix(text, " ");
  fault.printed_pieces[*index] = text;
  return true;
}

/// Reads the kind of core from text that ends as "there is an fftsplus aivector error exception, " does.
std::string kind_of_core(std::string_view text) {
  for (const std::string_view kind : {"aivec", "aicore"}) {
    if (after(text, kind)) return std::string(kind);
  }
  return {};
}

/// The device gives the core in one line. The error's text is in the same line, or with the block in the next.
void read_core_error(std::string_view line, Fault& fault) {
  CoreError error{.arguments_address = fault.arguments_address};
  if (after(line, "core id is ") && !after(line, "The extend info")) {
    error.kind = kind_of_core(before(line, "core id is "));
    if (error.kind.empty() && !after(line, "device(")) return;
    error.core = number_after(line, "core id is ");
    error.serial = number_after(line, "serial number is ");
    error.code = text_after(line, "error code =").value_or("");
  } else if (after(line, "The extend info:")) {
    error.block = number_after(line, " blk:");
    error.code = text_after(line, "errcode:(", ",)").value_or("");
  } else {
    return;
  }
  std::string_view text = after(line, "errorStr:").value_or(after(line, "error string =").value_or(""));
  for (const std::string_view end : {"fixp_error0", "subErrType", "dump info", "[FUNC:"}) text = before(text, end);
  error.text = trim(text);
  if (error.core || error.block || !error.text.empty()) fault.core_errors.push_back(std::move(error));
}

bool read_into(std::string_view line, Fault& fault) {
  if (const auto info = after(line, "[AIC_INFO]")) {
    return read_kernel_info(without_leading(*info, " "), line.size() >= kNearLineLimit, fault);
  }
  if (const auto piece = after(line, "PrintTilingData[")) return read_printed_piece(*piece, fault);
  if (after(line, "argsSize=") && after(line, "tilingKey")) {
    fault.launch_key = number_after(line, "tilingKey");
    fault.arguments_size = number_after(line, "argsSize=");
    fault.block_dim = number_after(line, "blockDim=");
    return true;
  }
  fault.kernel_name = text_after(line, "fault kernel_name=");
  if (fault.kernel_name) {
    fault.device = number_after(line, "device_id");
    fault.task = task_in(line);
    fault.function = text_after(line, " func_name=");
  }
  fault.arguments_address = number_after(line, "para base:");
  read_core_error(line, fault);
  return fault.kernel_name || fault.arguments_address || !fault.core_errors.empty() || read_report(line, fault);
}

/// Reads a prefix such as "[ERROR] RUNTIME(1234,python3):".
std::string_view process_in_prefix(std::string_view line) {
  const size_t close = line.find("):");
  const size_t open = close == std::string_view::npos ? close : line.rfind('(', close);
  if (open == std::string_view::npos) return {};
  const std::string_view inside = line.substr(open + 1, close - open - 1);
  const size_t comma = inside.find(',');
  return comma != std::string_view::npos && parse_unsigned(inside.substr(0, comma)) ? inside.substr(0, comma) : "";
}

}  // namespace

std::optional<Fault> read_log_line(std::string_view line) {
  Fault fault;
  return read_into(line, fault) ? std::optional(std::move(fault)) : std::nullopt;
}

std::string_view without_cut_token(std::string_view line) {
  // Each byte of tiling data shows by its length whether it is whole.
  if (after(line, "tiling_data:") || (after(line, "errorStr:") && !after(line, "fixp_error"))) return line;
  const std::string_view name = markers::last_name(line);
  line.remove_suffix(name.size() - (name.rfind('_') + 1));
  return line;
}

std::string_view process_of(std::string_view line) {
  if (const std::string_view process = process_in_prefix(line); !process.empty()) return process;
  const std::string_view rest = after(line, " pid=").value_or(without_leading(after(line, "[PID:").value_or(""), " "));
  return rest.substr(0, rest.find_first_not_of("0123456789"));
}

}  // namespace tilecalc
