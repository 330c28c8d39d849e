#include "lib/plugin/client/reply.h"

#include <algorithm>

#include "lib/base/system/process.h"
#include "lib/formats/cases/case_writer.h"
#include "lib/plugin/abi/interface.h"

namespace tilecalc::plugin {
namespace {

using wire::Record;
using wire::Step;

std::string_view name_of(Step step) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"the plugin", "InferDataType", "InferShape", "TilingParse", "the tiling function"});
  return kNames[std::min(static_cast<size_t>(step), kNames.size() - 1)];
}

std::string status_text(uint32_t status) {
  constexpr uint32_t kFailed = 0xFFFFFFFF;
  constexpr uint32_t kParamInvalid = 50331649;
  if (status == kFailed) return "GRAPH_FAILED";
  return status == kParamInvalid ? "GRAPH_PARAM_INVALID" : fmt::format("status {}", status);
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

/// It leaves the reason in the result if an output cannot be shown.
bool read_outputs(wire::Reader& records, const Case& request, const Slots& slots, Result& result) {
  bool are_shown = true;
  result.outputs.assign(request.outputs.size(), {.type = {}, .written = false});
  for (const Slot& slot : slots.outputs) {
    const std::string_view name = slot.port->name;
    bool is_borrowed = false;
    for (size_t index = slot.first; index < slot.first + slot.count; ++index) {
      const auto dtype = dtype_numbered(records.next<int32_t>());
      const Format format = format_numbered(records.next<int32_t>()).value_or(Format::kNd);
      const bool is_inferred = records.next<bool>();
      const uint64_t rank = records.next();
      const wire::Words extents = records.take(std::min<uint64_t>(rank, TILECALC_MAX_RANK));
      if (!dtype || rank > Shape::kMaxRank) {
        result.reason =
            dtype ? Message("InferShape gives {} rank {}, which is above the limit of {}", name, rank, Shape::kMaxRank)
                  : Message("InferDataType gives {} a type that CANN does not have", name);
        are_shown = false;
        continue;
      }
      Output& output = result.outputs[index] = {.type = {.shape = {}, .dtype = *dtype, .format = format}};
      for (const uint64_t extent : extents) output.type.shape.push_back(static_cast<int64_t>(extent));
      const auto& given = request.outputs[index];
      is_borrowed = is_borrowed || (!is_inferred && (!given || !given->shape));
    }
    if (is_borrowed) {
      assume(result, "the shape of {} is neither inferred nor given, so it is that of the first input", name);
    }
  }
  if (!are_shown) result.outputs.clear();
  return are_shown;
}

void audit(const Plan& plan, uint64_t data_size, const Platform& platform, const Variant& variant, Warnings& warnings) {
  if (plan.key == UINT64_MAX) {
    warn(warnings, Hazard::kInvalidTiling, "the key is 2^64 - 1, which is INVALID_TILING_KEY");
  }
  if (plan.block_dim == 0) warn(warnings, Hazard::kInvalidTiling, "block_dim is 0");
  if (data_size > TILECALC_DATA_CAPACITY) {
    warn(warnings, Hazard::kInvalidTiling, "the data size is {}, and the buffer holds {} bytes; the rest is cut",
         data_size, TILECALC_DATA_CAPACITY);
  }
  if (plan.block_dim > platform.vector_cores) {
    warn(warnings, Hazard::kMissingCores, "block_dim is {}, and vector_cores is {}", plan.block_dim,
         platform.vector_cores);
  }
  if (!variant.is_shipped) warn(warnings, Hazard::kNotShipped, "the definition has no AddConfig for {}", platform.soc);
}

void warn_of_failure(Hazard hazard, const Case& request, Result& result) {
  const std::string text = fmt::format("{}; the case is {} on {}", result.reason.text(),
                                       printable(case_to_shorthand(request)), printable(request.platform.name));
  result.warnings.push_back({.hazard = hazard, .message = Message::of_text(text, result.reason.pattern())});
}

}  // namespace

/// What the plugin's code said during one case.
struct ReplyReader::Log {
  static constexpr size_t kMostErrorsShown = 8;

  void read_line(wire::Reader& records, Trace* trace, Result& result) {
    constexpr auto kLevels = std::to_array<std::string_view>({"debug", "info", "warning", "error"});
    const uint64_t level = records.next();
    const uint64_t line = records.next();
    const std::string_view path = records.text();
    const std::string_view raw = records.text();
    const std::string text = printable(raw.substr(0, raw.find_last_not_of(" \r\n") + 1));
    if (level >= kLevels.size()) {
      const auto says_it = [&](const Message& sentence) { return sentence.text() == text; };
      if (std::ranges::none_of(result.assumed, says_it)) result.assumed.push_back(Message::of_text(text));
      return;
    }
    const std::string place =
        path.empty() ? "" : fmt::format("{}:{}: ", printable(path.substr(path.rfind('/') + 1)), line);
    if (trace != nullptr) trace->log.push_back(fmt::format("{}: {}{}", kLevels[level], place, text));
    if (level != TILECALC_ERROR) return;
    if (error_count++ == 0) first_place = place;
    if (errors.size() < kMostErrorsShown) errors.push_back(place + text);
  }

  std::string errors_text() const {
    return join(errors, "; ") +
           (error_count > errors.size() ? fmt::format("; and {} more", error_count - errors.size()) : "");
  }

  std::vector<std::string> errors;
  size_t error_count = 0;
  std::string first_place;  // of an error
  std::string exception;
};

void ReplyReader::read(wire::Reader& records, Step stuck_in, const Case& request, const Slots& slots, Result& result) {
  const auto trace = request.explains ? std::make_shared<Trace>() : nullptr;
  result.trace = trace;
  note_missing_values(request, slots, result);
  Log log;
  while (!records.at_end()) {
    switch (records.next<Record>()) {
      case Record::kLog: log.read_line(records, trace.get(), result); break;
      case Record::kException: log.exception = printable(records.text()); break;
      case Record::kFailure: return read_failure(records, log, result);
      case Record::kDeath:
        read_death(records, log, result);
        return warn_of_failure(Hazard::kHostCrash, request, result);
      case Record::kTiling:
        read_tiling(records, request, slots, trace.get(), result);
        if (log.errors.empty()) return;
        return result.warnings.push_back(
            {.hazard = Hazard::kHostError,
             .message = Message::of_text("the code succeeds after it has logged " + log.errors_text())});
      default: throw wire::Reader::Garbled();
    }
  }
  if (stuck_in == Step::kIdle) throw wire::Reader::Garbled();
  const std::string reason = fmt::format("{} gives no answer in {:g} s", name_of(stuck_in), timeout_.count());
  reject(reason, reason, result);
  warn_of_failure(Hazard::kHostTimeout, request, result);
}

void ReplyReader::reject(std::string reason, const std::string& kind, Result& result) {
  result.reason = Message::of_text(std::move(reason), *kinds_.insert(kind).first);
}

void ReplyReader::read_failure(wire::Reader& records, const Log& log, Result& result) {
  const std::string_view step = name_of(records.next<Step>());
  const auto status = records.next<uint32_t>();
  const std::string reason = log.errors.empty()
                                 ? fmt::format("{} returns {}, and logs no error", step, status_text(status))
                                 : fmt::format("{} fails: {}", step, log.errors_text());
  reject(reason, fmt::format("{} {} {}", step, log.errors.empty(), log.first_place), result);
}

void ReplyReader::read_death(wire::Reader& records, const Log& log, Result& result) {
  const std::string_view step = name_of(records.next<Step>());
  const std::string ending = ending_text(records.next<int>());
  const std::string place = printable(records.text());
  const std::string at = place.empty() ? "" : " at " + place;
  std::string reason = fmt::format("{} {}{}", step, log.exception.empty() ? ending : "throws " + log.exception, at);
  if (!log.errors.empty()) reason += ", after it has logged " + log.errors_text();
  reject(std::move(reason), fmt::format("{} {}{}", step, ending, at), result);
}

void ReplyReader::read_tiling(wire::Reader& records, const Case& request, const Slots& slots, Trace* trace,
                              Result& result) const {
  const uint64_t key = records.next();
  const auto workspace_size = records.next<int64_t>();
  const uint64_t data_size = records.next();
  const auto block_dim = records.next<uint32_t>();
  const bool has_schedule_mode = records.next<bool>();
  const auto schedule_mode = records.next<uint32_t>();
  const uint64_t struct_number = records.next();
  const uint64_t key_list_number = records.next();
  const wire::Words key_values = records.take(records.next());
  const auto bytes = records.bytes();
  if (trace != nullptr) trace->key = structs_.name_values(key_list_number, key_values);
  if (!read_outputs(records, request, slots, result)) return;

  const auto [strategy, layout] = structs_.numbered(struct_number);
  if (layout->is_raw && struct_number == 0) {
    assume(result, "the source names no struct for its tiling data, so that is shown as 32-bit words");
  } else if (layout->is_raw) {
    assume(result, "the tiling data has no struct in the plugin's debug information, so it is shown as 32-bit words");
  }
  result.plan = Plan{.key = key,
                     .block_dim = block_dim,
                     .workspace_size = workspace_size,
                     .schedule_mode = has_schedule_mode ? std::optional<int64_t>(schedule_mode) : std::nullopt,
                     .data = TilingData(*layout, bytes),
                     .strategy = strategy};
  audit(*result.plan, data_size, request.platform, slots.variant, result.warnings);
}

}  // namespace tilecalc::plugin
