#include "app/common/batch.h"
#include "app/common/html.h"
#include "app/common/result_text.h"
#include "app/explain/render.h"
#include "lib/formats/results/result_json.h"
#include "lib/tiling/tile.h"

namespace tilecalc::app {
namespace {

struct Options {
  CaseOptions cases;
  std::string html_path;  // empty if there is to be no page
};

ExitCode explain_cases(const Options& options, const Context& context) {
  std::optional<Page> page;
  if (!options.html_path.empty()) page.emplace(options.html_path);
  Batch batch(options.cases, context);
  batch.listen({.unreadable = [&](const Place& place, std::string_view cause) {
    if (page) page->add_error(message_prefix(place).append(cause));
  }});
  const ExitCode code = batch.for_each_case([&](const CaseEntry& entry) {
    const Result result = tile(entry.request);
    const Explanation explanation = explain(entry.request, result);
    if (page) page->add_section(title_of(entry.request), explanation_html(entry.request, result, explanation));
    if (options.cases.prints_rows()) {
      json::Value row = entry_json(entry, result, nullptr);
      row.add("explain", explanation_json(result, explanation));
      batch.print_row(row);
    } else {
      batch.print_text(explanation_text(entry.request, result, explanation, context.console));
    }
    return batch.is_fine(entry.place, result, nullptr);
  });
  if (page) page->write();
  return code;
}

void add_flags(Flags& flags, Context& context, Options& options) {
  options.cases.overrides.wants_log = true;
  add_case_flags(flags, kAnyCasesHelp, context, options.cases);
  add_html_flag(flags, options.html_path);
}

}  // namespace

Action explain_command(Flags& flags, Context& context) {
  return declare_command(flags, context, add_flags, explain_cases);
}

}  // namespace tilecalc::app
