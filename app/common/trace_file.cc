#include "app/common/trace_file.h"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <iomanip>

#include "lib/base/files/output_file.h"
#include "lib/base/format.h"
#include "lib/base/json/write.h"
#include "lib/base/numbers.h"
#include "lib/formats/results/result_json.h"

namespace tilecalc::app {
namespace {

constexpr std::string_view kStart = R"({"displayTimeUnit":"ns","traceEvents":[)";

/// Viewers refuse much larger files, so further estimates get only their whole time.
constexpr size_t kMostBytes = 256 * kMiB;

json::Value metadata(std::string_view kind, int64_t process, int64_t thread, std::string_view key, json::Value value) {
  return json::Object{
      {"ph", "M"}, {"name", kind}, {"pid", process}, {"tid", thread}, {"args", json::Object{{key, std::move(value)}}}};
}

/// Both ends are rounded, so that two neighbours never overlap.
json::Value slice(std::string_view name, int64_t process, int64_t thread, double begin, double end) {
  const double duration = (std::round(end * 1000) - std::round(begin * 1000)) / 1000;
  return json::Object{{"ph", "X"},     {"name", name},           {"cat", "estimate"}, {"pid", process},
                      {"tid", thread}, {"ts", time_json(begin)}, {"dur", duration}};
}

}  // namespace

TraceFile::TraceFile(std::string path) : path_(std::move(path)) {
  require_writable(path_);
  // A trace has the extension of a case file, which a forgotten argument would put in its place.
  std::error_code ignored;
  std::string start;
  if (std::filesystem::is_regular_file(path_, ignored)) std::ifstream(path_) >> std::setw(kStart.size()) >> start;
  if (!start.empty() && start != kStart) {
    fail("{} is there and is no trace, so it is not overwritten", printable(path_));
  }
}

void TraceFile::add_event(const json::Value& event) {
  events_.append(events_.empty() ? "" : ",\n").append(json::to_line(event));
}

void TraceFile::add_track(const Track& track, const Timeline& timeline, double start) {
  std::array<bool, kCorePipes> is_named{};
  for (const Span& span : track.spans) {
    const int64_t thread = std::ranges::find(kPipesInFlow, span.pipe) - kPipesInFlow.begin() + 1;
    if (!std::exchange(is_named.at(thread - 1), true)) {
      add_event(metadata("thread_name", processes_, thread, "name", to_text(span.pipe)));
      add_event(metadata("thread_sort_index", processes_, thread, "sort_index", thread));
    }
    const auto& [name, place] = timeline.labels.at(span.label);
    const bool is_sum = span.count > 1 && span.busy < (span.end - span.begin) * 0.999;
    json::Value event =
        slice(is_sum ? "many instructions" : printable(name), processes_, thread, start + span.begin, start + span.end);
    if (is_sum) {
      event.add("args", json::Object{{"instructions", std::round(span.count)}, {"busy_us", time_json(span.busy)}});
    } else if (!place.empty()) {
      event.add("args", json::Object{{"source", printable(place)}});
    }
    add_event(event);
  }
}

void TraceFile::add(std::string_view title, const Estimate& estimate) {
  if (!estimate.microseconds) return;
  if (processes_ == 0) add_event(metadata("process_name", ++processes_, 0, "name", "estimate: kernels"));
  const double start = std::exchange(end_, end_ + *estimate.microseconds);
  json::Value whole = slice(fmt::format("estimate of {}", title), 1, 1, start, end_);
  whole.add("args", estimate_json(estimate));
  add_event(whole);
  for (const Track& track : estimate.timeline.tracks) {
    if (events_.size() > kMostBytes) break;
    add_event(metadata("process_name", ++processes_, 0, "name", "estimate: " + track.name));
    add_event(metadata("process_sort_index", processes_, 0, "sort_index", processes_));
    add_track(track, estimate.timeline, start + estimate.launch);
  }
}

bool TraceFile::write() const {
  if (events_.empty()) return false;
  write_text(path_, fmt::format("{}\n{}\n]}}\n", kStart, events_));
  return true;
}

std::string TraceFile::why_empty() const {
  return fmt::format("there is no estimate, so {} is not written", printable(path_));
}

}  // namespace tilecalc::app
