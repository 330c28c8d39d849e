#include "lib/formats/logs/host_failures.h"

#include <algorithm>
#include <utility>

#include "lib/formats/logs/log_line.h"
#include "lib/formats/logs/markers.h"

namespace tilecalc {
namespace {

using markers::after;
using markers::before;
using markers::number_after;
using markers::text_after;

/// A message further above a refusal than this is not taken for its cause. Other processes may write in between.
constexpr int64_t kMostLinesBetween = 200;

/// Reads the Triton compiler's "ub overflow, requires 1966080 bits while 1572864 bits available".
std::optional<LoggedOverflow> read_overflow(std::string_view line) {
  constexpr std::string_view kMarker = " overflow, requires ";
  const auto rest = after(line, kMarker);
  if (!rest || !after(*rest, " bits available")) return std::nullopt;
  const auto needed = number_after(line, kMarker);
  const auto available = number_after(*rest, " bits while ");
  if (!needed || !available) return std::nullopt;
  std::string_view memory = markers::last_name(before(line, kMarker));
  for (const auto& [spelling, name] :
       {std::pair("ub", "UB"), {"cbuf", "L1"}, {"ca", "L0A"}, {"cb", "L0B"}, {"cc", "L0C"}}) {
    if (lower_case(memory) == spelling) memory = name;
  }
  return LoggedOverflow{.memory = std::string(memory),
                        .needed = static_cast<int64_t>((*needed / 8) + (*needed % 8 != 0 ? 1 : 0)),
                        .available = static_cast<int64_t>(*available / 8)};
}

/// Removes what a framework and CANN's error manager put before a message, as in
/// "(Worker pid=5) ERROR 05-04 09:00:00 [executor.py:10] EZ9999[PID: 5] 2026-05-04-09:00:00.000.000 (EZ9999): ".
std::string_view without_prefixes(std::string_view line) {
  if (const auto stamped = after(line, "[PID:")) {
    line = markers::without_leading(after(*stamped, "]").value_or(""), " 0123456789-:.");
    if (line.starts_with("(E") && line.find("):") == 7) line.remove_prefix(9);
  } else if (const auto coded = after(line, "9999:")) {
    line = *coded;
  } else if (const auto logged = after(line, ".py:")) {
    line = after(*logged, "]").value_or(*logged);
  } else if (const auto worker = after(line, " pid=")) {
    line = after(*worker, ")").value_or(*worker);
  }
  return trim(line);
}

/// Reads a line of a plog, such as "[ERROR] OP(5,python):TIME [gain_tiling.cpp:57][OPS_NN][Check][5] OpName:[Gain] …".
std::optional<LoggedRefusal> read_logged_message(std::string_view line) {
  const auto rest = after(after(line, "[ERROR] OP(").value_or(""), " [");
  const std::string_view place = before(rest.value_or(""), "]");
  if (!rest || !after(lower_case(place), "tiling")) return std::nullopt;
  const std::string_view message = after(after(*rest, "OpName:[").value_or(*rest), "] ").value_or("");
  return LoggedRefusal{
      .message = std::string(trim(message)), .file = std::string(before(place, ":")), .line = number_after(place, ":")};
}

/// Reads a message of the error manager, which ends with "[FUNC:Check][FILE:gain_tiling.cpp][LINE:57]" if it has a
/// place.
LoggedRefusal read_reported_message(std::string_view line) {
  return {.message = std::string(without_prefixes(before(line, "[FUNC:"))),
          .function = text_after(line, "[FUNC:", "]").value_or(""),
          .file = text_after(line, "[FILE:", "]").value_or(""),
          .line = number_after(line, "[LINE:")};
}

}  // namespace

const std::string& HostFailures::follow_process(std::string_view line) {
  if (const std::string_view process = process_of(line); !process.empty()) last_process_ = process;
  return last_process_;
}

void HostFailures::note_message(std::string_view line, int64_t number) {
  const bool is_heading = after(line, "Inner Error").has_value();
  const bool starts_chain = is_heading || after(line, "[PID:") || after(line, "9999: ");
  const std::optional<LoggedRefusal> logged = read_logged_message(line);
  if (!starts_chain && !logged && !after(line, "[FUNC:")) return;
  const std::string& process = follow_process(line);
  if (starts_chain) causes_.erase(process);
  if (is_heading) return;

  const LoggedRefusal message = logged.value_or(read_reported_message(line));
  const auto known = causes_.find(process);
  if (known == causes_.end() || number - known->second.line > kMostLinesBetween) {
    causes_[process] = {.refusal = message, .line = number};
    return;
  }
  // A message with a line break has its place at the end of its last line.
  constexpr int64_t kMostLinesOfMessage = 2;
  if (LoggedRefusal& cause = known->second.refusal;
      cause.file.empty() && number - known->second.line <= kMostLinesOfMessage) {
    const std::string start = std::exchange(cause, message).message;
    cause.message = message.message.empty() ? start : start + ' ' + message.message;
  }
}

std::optional<std::string> HostFailures::refusing_op(std::string_view line, int64_t number) {
  constexpr std::string_view kMarker = " do tiling failed";
  if (after(line, kMarker)) return std::string(markers::last_name(before(line, kMarker)));
  // A kernel that an aclnn call launches among others is named a few lines later, as it is after any failure.
  if (after(line, " Tiling Failed.") || line.starts_with("Tiling Failed.")) unnamed_[follow_process(line)] = number;
  auto op = unnamed_.empty() ? std::nullopt : text_after(line, "launch failed for ");
  if (!op) return std::nullopt;
  const auto failed = unnamed_.extract(follow_process(line));
  return failed && number - failed.mapped() <= kMostLinesBetween ? op : std::nullopt;
}

std::optional<Fault> HostFailures::read_refusal(std::string_view line, int64_t number) {
  const std::optional<std::string> op = refusing_op(line, number);
  if (!op) {
    note_message(line, number);
    return std::nullopt;
  }
  Fault fault;
  fault.line = number;
  LoggedRefusal& refusal = fault.refusal.emplace();
  if (const auto cause = causes_.extract(follow_process(line));
      cause && number - cause.mapped().line <= kMostLinesBetween) {
    refusal = cause.mapped().refusal;
    fault.line = cause.mapped().line;
  }
  refusal.op = *op;
  return fault;
}

std::optional<Fault> HostFailures::add_line(std::string_view line, int64_t number) {
  std::optional<Fault> fault = read_refusal(line, number);
  if (auto overflow = fault ? std::nullopt : read_overflow(line)) {
    fault.emplace().overflow = std::move(overflow);
    fault->line = number;
  }
  const auto is_repeated = [&](const Fault& earlier) {
    return earlier.refusal == fault->refusal && earlier.overflow == fault->overflow;
  };
  if (!fault || std::ranges::any_of(recent_, is_repeated)) return std::nullopt;
  constexpr size_t kMostCompared = 64;
  if (recent_.size() == kMostCompared) recent_.erase(recent_.begin());
  recent_.push_back(*fault);
  return fault;
}

}  // namespace tilecalc
