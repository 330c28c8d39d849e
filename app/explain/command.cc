#include <algorithm>

#include "app/common/batch.h"
#include "app/common/html.h"
#include "app/common/result_text.h"
#include "app/common/table.h"
#include "app/common/trace_file.h"
#include "app/explain/render.h"
#include "lib/tiling/tile.h"

namespace tilecalc::app {
namespace {

struct Options {
  CaseOptions cases;
  std::string html_path;  // empty if there is to be no page
  std::string trace_path;
};

/// Gives the largest `number` among the items of a list of the explanation, or only among those of one memory.
Column largest_column(std::string name, const char* list, const char* number, std::string_view memory = "") {
  return {.name = std::move(name), .read = [=](const ResultView& view) {
            std::optional<int64_t> largest;
            const json::Node items = json::Node(view.explained_row(Timing::kNone)).require("explain").require(list);
            for (const json::Value& item : items.array()) {
              if (!memory.empty() && items.at(item).require("memory").string() != memory) continue;
              largest = std::max(largest.value_or(0), items.at(item).require(number).integer());
            }
            return largest ? json::Value(*largest) : json::Value();
          }};
}

/// Only the explanation knows the buffers of a user's kernel.
Columns csv_columns() {
  Columns columns = usual_columns();
  for (const Memory memory : kMemories) {
    const std::string name = fmt::format("{}_used", code_of(memory));
    *std::ranges::find(columns, name, &Column::name) = largest_column(name, "memory", "used", code_of(memory));
  }
  columns.insert(columns.end(),
                 {largest_column("most_work", "cores", "work"), largest_column("most_tiles", "cores", "tiles"),
                  result_column("explain.traffic.moved"), result_column("explain.traffic.least")});
  std::ranges::move(estimate_columns(), std::back_inserter(columns));
  return columns;
}

ExitCode explain_cases(const Options& options, const Context& context) {
  std::optional<Page> page;
  if (!options.html_path.empty()) page.emplace(options.html_path);
  std::optional<TraceFile> trace;
  if (!options.trace_path.empty()) trace.emplace(options.trace_path);
  const Timing timing = page || trace ? Timing::kTimeline : Timing::kEstimate;
  Batch batch(options.cases, context);
  batch.set_csv_columns(csv_columns());
  batch.listen({.unreadable = [&](const Place& place, std::string_view cause) {
    if (page) page->add_error(message_prefix(place).append(cause));
  }});
  const ExitCode code = batch.for_each_case([&](const CaseEntry& entry) {
    const Result result = tile(entry.request);
    const Explanation explanation = explain(entry.request, result, timing);
    if (trace && explanation.estimate) trace->add(title_of(entry.request), *explanation.estimate);
    if (page) page->add_section(title_of(entry.request), explanation_html(entry.request, result, explanation));
    ResultView view = view_of(entry, result, nullptr);
    view.explanation = &explanation;
    return batch.report(entry, view,
                        [&] { return explanation_text(entry.request, result, explanation, context.console); });
  });
  if (page) page->write();
  if (trace && !trace->write()) context.console.complain(trace->why_empty());
  return code;
}

void add_flags(Flags& flags, Context& context, Options& options) {
  options.cases.overrides.wants_log = true;
  add_case_flags(flags, kAnyCasesHelp, context, options.cases);
  add_assert_flag(flags, context, options.cases);
  add_csv_flag(flags, options.cases);
  add_html_flag(flags, options.html_path);
  add_trace_flag(flags, options.trace_path);
}

}  // namespace

Action explain_command(Flags& flags, Context& context) {
  return declare_command(flags, context, add_flags, explain_cases);
}

}  // namespace tilecalc::app
