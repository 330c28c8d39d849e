#include "app/commands.h"
#include "app/common/batch.h"
#include "app/common/page.h"
#include "app/common/result_text.h"
#include "app/explain/page.h"
#include "app/explain/text.h"
#include "lib/formats/results/explanation_json.h"
#include "lib/tiling/tile.h"

namespace tilecalc::app {

ExitCode explain_command(const CaseOptions& options, const std::string& html_path, Console& console) {
  std::optional<Page> page;
  if (!html_path.empty()) page.emplace(html_path);
  Batch batch(options, console);
  const ExitCode code = batch.for_each_case([&](const CaseEntry& entry) {
    const Result result = tile(entry.request);
    const Explanation explanation = explain(entry.request, result);
    if (page) page->add_section(title_of(entry.request), explanation_html(entry.request, result, explanation));
    if (options.prints_rows()) {
      json::Value row = entry_json(entry, result, nullptr);
      row.add("explain", explanation_json(result, explanation));
      batch.print_row(row);
    } else {
      batch.print_text(explanation_text(entry.request, result, explanation, console));
    }
    return batch.judge(entry, result, nullptr);
  });
  if (page) page->write();
  return code;
}

}  // namespace tilecalc::app
