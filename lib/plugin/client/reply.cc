#include "lib/plugin/client/reply.h"

#include <algorithm>

#include "lib/base/system/process.h"
#include "lib/formats/cases/case_writer.h"
#include "lib/plugin/client/attempts.h"

namespace tilecalc::plugin {
namespace {

using protocol::Step;

std::string_view name_of(Step step) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"the plugin", "InferDataType", "InferShape", "TilingParse", "the tiling function"});
  return kNames[std::min(static_cast<size_t>(step), kNames.size() - 1)];
}

template <class... Args>
void assume(Result& result, fmt::format_string<const Args&...> format, const Args&... args) {
  result.assumed.emplace_back(format, args...);
}

void note_missing_values(const Case& request, const Slots& slots, Result& result) {
  for (const Slot& slot : slots.inputs) {
    const std::string_view name = slot.port->name;
    if (slot.count == 0 && slot.port->is_list) assume(result, "the list {} has no tensors", name);
    const auto lacks_values = [](const auto& given) { return given && !given->has_values(); };
    if (slot.port->needs_values &&
        std::ranges::any_of(std::span(request.inputs).subspan(slot.first, slot.count), lacks_values)) {
      assume(result, "the operator depends on the values of {}, which has no data or file, so GetData gives null",
             name);
    }
  }
}

/// The worker has done the same before it called the tiling function. Many an `InferShape` is a stub that copies an
/// input's shape, since a call through aclnn brings its outputs and never runs it.
void prefer_given_shape(std::string_view name, const std::optional<GivenTensor>& tensor, Shape& inferred,
                        Result& result) {
  if (!tensor || !tensor->shape) return;
  const Shape& given = *tensor->shape;
  if (given.has_negative_extent() || inferred.agrees_with(given)) return;
  warn(result.warnings, Hazard::kOutputShape, "InferShape makes {} {}, and the tiling is given the case's {}", name,
       inferred, given);
  inferred = given;
}

const Slot* input_without_values(const protocol::Observed& observed, const Slots& slots) {
  const size_t port = observed.port_without_values;
  return port > 0 && port <= slots.inputs.size() ? &slots.inputs[port - 1] : nullptr;
}

void note_observed(const protocol::Observed& observed, const Case& request, const Slots& slots, Result& result) {
  if ((observed.uses & TILECALC_USES_MOVED_INDEX) != 0 && !request.call.caller) {
    assume(result,
           "an absent input moves the later ones down, as in a graph; --caller aclnn keeps its place, as a call from "
           "PyTorch does");
  }
  if (const Slot* slot = input_without_values(observed, slots); slot != nullptr && !slot->port->needs_values) {
    assume(result, "the source asks for the values of {}, which has no data or file, so GetData gives null",
           std::string_view(slot->port->name));
  }
}

/// Returns the last lines that a step printed, since the cause of a failure is mostly printed just before it.
std::string last_lines(std::string_view printed) {
  constexpr size_t kMostLines = 4;
  Names lines = split(printed, "\r\n");
  std::erase_if(lines, [](std::string_view line) { return trim(line).empty(); });
  const std::span last = std::span(lines).last(std::min(lines.size(), kMostLines));
  return join(last, "; ", [](std::string_view line) { return printable(trim(line)); });
}

/// Ends the reason of a failure that may come from reading values which the case does not give.
std::string missing_values_text(const protocol::Observed& observed, const Slots& slots) {
  const Slot* slot = input_without_values(observed, slots);
  if (slot == nullptr) return {};
  return fmt::format(
      "; it has read the values of {0}, which the case does not give: add :data=LIST to {0}, or give it "
      "data or a file in JSON",
      slot->port->name);
}

KernelKind kind_of(const protocol::Tiling& tiling) {
  const protocol::Observed& observed = tiling.observed;
  if (observed.mixed_block_dim != 0 && observed.mixed_block_dim == tiling.block_dim) return KernelKind::kMixed;
  const uint32_t cores = observed.uses & (TILECALC_USES_CUBE_CORES | TILECALC_USES_VECTOR_CORES);
  return cores == TILECALC_USES_CUBE_CORES ? KernelKind::kCube : KernelKind::kVector;
}

/// If an output cannot be shown, this returns false and leaves the reason in the result.
bool read_outputs(std::span<const protocol::Output> outputs, const Case& request, const Slots& slots, Result& result) {
  bool are_shown = true;
  auto next = outputs.begin();
  result.outputs.assign(request.outputs.size(), {.type = {}, .written = false});
  for (const Slot& slot : slots.outputs) {
    const std::string_view name = slot.port->name;
    bool is_borrowed = false;
    for (size_t index = slot.first; index < slot.first + slot.count; ++index) {
      if (next == outputs.end()) throw protocol::Garbled();
      const auto& [dtype_number, format_number, is_inferred, rank, extents] = *next++;
      const auto dtype = dtype_numbered(dtype_number);
      const Format format = format_numbered(format_number).value_or(Format::kNd);
      if (!dtype || std::max(rank, extents.size()) > Shape::kMaxRank) {
        result.reason =
            dtype ? Message("InferShape gives {} rank {}, which is above the limit of {}", name, rank, Shape::kMaxRank)
                  : Message("InferDataType gives {} a type that CANN does not have", name);
        are_shown = false;
        continue;
      }
      Output& output = result.outputs[index] = {.type = {.shape = {}, .dtype = *dtype, .format = format}};
      for (const int64_t extent : extents) output.type.shape.push_back(extent);
      const auto& given = request.outputs[index];
      prefer_given_shape(name, given, output.type.shape, result);
      is_borrowed = is_borrowed || (!is_inferred && (!given || !given->shape));
    }
    if (is_borrowed) {
      assume(result, "the shape of {} is neither inferred nor given, so it is that of the first input", name);
    }
  }
  if (!are_shown) result.outputs.clear();
  return are_shown;
}

void warn_of_failure(Hazard hazard, const Case& request, Result& result) {
  const std::string text = fmt::format("{}; the case is {} on {}", result.reason.text(),
                                       printable(case_to_shorthand(request)), printable(request.platform.name));
  result.warnings.push_back({.hazard = hazard, .message = Message::of_text(text, result.reason.pattern())});
}

}  // namespace

/// What the plugin's code logged or threw during one case.
struct ReplyReader::Log {
  static constexpr size_t kMostErrorsShown = 8;

  void add(const protocol::LogLine& logged, Result& result) {
    constexpr auto kLevels = std::to_array<std::string_view>({"debug", "info", "warning", "error"});
    const auto& [level, line, path, raw] = logged;
    const std::string text = printable(raw.substr(0, raw.find_last_not_of(" \r\n") + 1));
    if (level >= kLevels.size()) {
      const auto says_it = [&](const Message& sentence) { return sentence.text() == text; };
      if (std::ranges::none_of(result.assumed, says_it)) result.assumed.push_back(Message::of_text(text));
      return;
    }
    const std::string place =
        path.empty() ? "" : fmt::format("{}:{}: ", printable(path.substr(path.rfind('/') + 1)), line);
    if (trace != nullptr) trace->log.push_back(fmt::format("{}: {}{}", kLevels[level], place, text));
    if (trace != nullptr) attempts.log(place + text);
    if (level != TILECALC_ERROR) return;
    if (error_count++ == 0) first_place = place;
    if (errors.size() < kMostErrorsShown) errors.push_back(place + text);
  }

  /// Takes a reply that does not end the case. Any other is passed over.
  void note(const protocol::Reply& reply, Result& result) {
    if (const auto* line = std::get_if<protocol::LogLine>(&reply)) add(*line, result);
    if (const auto* thrown = std::get_if<protocol::Exception>(&reply)) exception = printable(thrown->text);
    if (const auto* closed = std::get_if<protocol::ClosedSource>(&reply)) closed_function = printable(closed->function);
    if (const auto* entered = std::get_if<protocol::StepEntered>(&reply)) attempts.enter(*entered);
    if (const auto* left = std::get_if<protocol::StepLeft>(&reply)) attempts.leave(*left);
  }

  std::string errors_text() const {
    return join(errors, "; ") +
           (error_count > errors.size() ? fmt::format("; and {} more", error_count - errors.size()) : "");
  }

  std::shared_ptr<Trace> trace;  // null unless the case is explained
  std::vector<std::string> errors;
  size_t error_count = 0;
  std::string first_place;  // where the first error was logged
  std::string exception;
  std::optional<std::string> closed_function;
  Attempts attempts;
};

void ReplyReader::read(protocol::Decoder& replies, Step stuck_in, const Case& request, const Slots& slots,
                       Result& result) {
  Log log;
  if (request.wants_log) result.trace = log.trace = std::make_shared<Trace>();
  note_missing_values(request, slots, result);
  read_replies(replies, stuck_in, request, slots, log, result);
  log.attempts.report(result, texts_);
}

void ReplyReader::read_replies(protocol::Decoder& replies, Step stuck_in, const Case& request, const Slots& slots,
                               Log& log, Result& result) {
  const std::shared_ptr<Trace>& trace = log.trace;
  while (!replies.at_end()) {
    replies.read(reply_);
    log.note(reply_, result);
    if (const auto* failure = std::get_if<protocol::Failure>(&reply_)) {
      note_observed(failure->observed, request, slots, result);
      return read_failure(*failure, log, slots, result);
    }
    if (const auto* death = std::get_if<protocol::Death>(&reply_)) {
      note_observed(death->observed, request, slots, result);
      if (log.closed_function) return read_closed_source(death->step, *log.closed_function, result);
      read_death(*death, log, slots, result);
      return warn_of_failure(Hazard::kHostCrash, request, result);
    }
    if (const auto* tiling = std::get_if<protocol::Tiling>(&reply_)) {
      if (trace) trace->key = structs_.name_values(tiling->key_list_number, tiling->key_values);
      if (trace && tiling->needs_compile_info) {
        trace->remarks.emplace_back(
            "the tiling function fails where the launcher gives no compile info, as one that "
            "skips TilingParse does; it could ask GetPlatformInfo instead");
      }
      note_observed(tiling->observed, request, slots, result);
      read_tiling(*tiling, request, slots, result);
      if (log.errors.empty()) return;
      return result.warnings.push_back(
          {.hazard = Hazard::kHostError,
           .message = Message::of_text("the code succeeds after it has logged " + log.errors_text())});
    }
  }
  if (stuck_in == Step::kIdle) throw protocol::Garbled();
  const std::string reason = fmt::format("{} gives no answer in {:g} s", name_of(stuck_in), timeout_.count());
  reject(reason, reason, result);
  warn_of_failure(Hazard::kHostTimeout, request, result);
}

void ReplyReader::reject(std::string reason, const std::string& kind, Result& result) {
  result.reason = Message::of_text(std::move(reason), *texts_.insert(kind).first);
}

void ReplyReader::read_failure(const protocol::Failure& failure, const Log& log, const Slots& slots, Result& result) {
  const std::string_view step = name_of(failure.step);
  const std::string printed = last_lines(failure.observed.printed);
  const std::string reason =
      log.errors.empty() ? fmt::format("{} returns {}, {}", step, status_text(failure.status),
                                       printed.empty() ? "and logs no error" : "after it has printed: " + printed)
                         : fmt::format("{} fails: {}", step, log.errors_text());
  reject(reason + missing_values_text(failure.observed, slots),
         fmt::format("{} {} {}", step, log.errors.empty(), log.first_place), result);
}

void ReplyReader::read_death(const protocol::Death& death, const Log& log, const Slots& slots, Result& result) {
  const std::string_view step = name_of(death.step);
  const std::string ending = exit_text(death.wait_status);
  const std::string place = printable(death.place);
  const std::string at = place.empty() ? "" : " at " + place;
  std::string reason = fmt::format("{} {}{}", step, log.exception.empty() ? ending : "throws " + log.exception, at);
  if (!log.errors.empty()) {
    reason += ", after it has logged " + log.errors_text();
  } else if (const std::string printed = last_lines(death.observed.printed); !printed.empty()) {
    reason += ", after it has printed: " + printed;
  }
  reject(reason + missing_values_text(death.observed, slots), fmt::format("{} {}{}", step, ending, at), result);
}

void ReplyReader::read_closed_source(Step step, const std::string& function, Result& result) {
  // The runtime's matmul tiling passes a whole clause, for a setting that only a checkout of CANN's has.
  const bool is_clause = function.find("--with") != std::string::npos;
  const std::string reason =
      fmt::format("{} calls {}{}", name_of(step), function, is_clause ? "" : ", whose code is not published");
  reject(reason, reason, result);
  result.warnings.push_back({.hazard = Hazard::kClosedSource, .message = result.reason});
  result.is_unanswered = true;
}

void ReplyReader::read_tiling(const protocol::Tiling& tiling, const Case& request, const Slots& slots,
                              Result& result) const {
  if (!read_outputs(tiling.outputs, request, slots, result)) return;
  const auto [strategy, layout] = structs_.of_data(request.op->name, tiling.key, tiling.struct_number, tiling.data);
  if (const TilingStruct named = structs_.numbered(tiling.struct_number); layout->is_raw && !named.layout->is_raw) {
    assume(result, "{} is only a piece of the tiling data, so that is shown as 32-bit words", named.strategy->name);
  } else if (layout->is_raw && tiling.struct_number == 0) {
    assume(result, "the source names no struct for its tiling data, so that is shown as 32-bit words");
  } else if (layout->is_raw) {
    assume(result, "the tiling data has no struct in the plugin's debug information, so it is shown as 32-bit words");
  }
  result.plan = Plan{.key = tiling.key,
                     .block_dim = tiling.block_dim,
                     .workspace_size = static_cast<int64_t>(tiling.workspace_size),
                     .schedule_mode = tiling.schedule_mode,
                     .presets_outputs = (tiling.observed.uses & TILECALC_USES_INITIAL_VALUES) != 0,
                     .data = TilingData(*layout, tiling.data),
                     .stated_data_size = tiling.data_size,
                     .kernel_kind = kind_of(tiling),
                     .strategy = strategy};
}

}  // namespace tilecalc::plugin
