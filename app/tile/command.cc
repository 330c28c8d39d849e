#include "app/common/batch.h"
#include "app/tile/json_rows.h"
#include "lib/formats/tiling_data.h"
#include "lib/tiling/tile.h"

namespace tilecalc::app {
namespace {

struct Options {
  CaseOptions cases;
  std::optional<WordForm> words;
};

ExitCode tile_cases(const Options& options, const Context& context) {
  Batch batch(options.cases, context, /*has_bare_rows=*/options.words.has_value());
  if (options.cases.json) {
    JsonRows rows(context.console, options.cases.threads);
    batch.listen({.catch_up = [&] { rows.print_all(); }});
    return batch.for_each_case([&](CaseEntry& entry) {
      const auto test = [&](const ResultView& view) { return batch.test_assertions(view); };
      const JsonRows::Row& row = rows.add(std::move(entry.request), entry.object.value(), test);
      return batch.is_fine(entry.place, {row.request, row.result}, row.failures);
    });
  }
  return batch.for_each_case([&](const CaseEntry& entry) {
    const Result result = tile(entry.request);
    const ResultView view = view_of(entry, result, nullptr);
    if (!options.words) return batch.report(entry, view);
    const std::vector<FailedAssertion> failures = batch.test_assertions(view);
    context.console.print((result.plan ? unit_test_string(result.plan->data.bytes(), *options.words) : "") + '\n');
    return batch.is_fine(entry.place, view, failures);
  });
}

void add_flags(Flags& flags, Context& context, Options& options) {
  add_case_flags(flags, kAnyCasesHelp, context, options.cases);
  add_assert_flag(flags, context, options.cases);
  add_csv_flag(flags, options.cases);
  flags.choice("--words", word_form_names(), "Print the tiling data as the string of CANN's unit tests", options.words)
      .excludes("--json")
      .excludes("--get")
      .excludes("--csv");
}

}  // namespace

Action tile_command(Flags& flags, Context& context) { return declare_command(flags, context, add_flags, tile_cases); }

}  // namespace tilecalc::app
