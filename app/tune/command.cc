#include "app/common/batch.h"
#include "app/common/flag_values.h"
#include "app/common/interruption.h"
#include "app/tune/render.h"

namespace tilecalc::app {
namespace {

struct Options {
  CaseOptions cases;
  TuneOptions tune;
  ExecutionFlags execution;
};

void add_flags(Flags& flags, Context& context, Options& options) {
  using Text = Flags::Text;
  TuneOptions& tune = options.tune;
  add_vary_flag(flags,
                "An axis: tiling.FIELD, define.MACRO, or a platform figure that the tiling function is offered, with "
                "values as in sweep; repeatable. Without any, tune chooses its own",
                tune.axes);
  add_case_flags(flags, kAnyCasesHelp, context, options.cases, &tune.axes);
  flags.value("--top", "N", "Run and print so many of the best; default 5, or 20 with --vary",
              [&](Text text) { tune.top = read_count(text, 1); });
  flags.value("--seconds", "SECONDS", "The time for each case; without --vary, 10 for a built-in and 60 for a plugin",
              [&](Text text) { tune.time_limit = read_timeout(text); });
  flags.value("--max-points", "N", "Refuse axes that have more points; default 100000",
              [&](Text text) { tune.max_points = read_count(text, 1); });
  options.execution.add_judge_flags(flags);
}

ExitCode tune_cases(Options& options, const Context& context) {
  options.tune.run = options.execution.options_under(context.policy);
  options.cases.runs = true;
  Console& console = context.console;
  const Interruption interruption;
  Threads threads(options.cases.threads, Interruption::requested);
  Batch batch(options.cases, context);
  bool is_first = true;
  const auto tune_case = [&](const CaseEntry& entry) {
    const Tuner tuner(entry.request, options.tune, threads);
    const Candidate& own = tuner.own();
    if (!options.cases.prints_rows() && !std::exchange(is_first, false)) console.print("\n");
    // A case that is rejected, or whose own kernel fails, is shown as `run` shows it.
    if (tuner.tried() == 0) {
      return batch.report(entry, ResultView(own.request, own.result, own.run ? &*own.run : nullptr));
    }
    if (!options.cases.prints_rows()) {
      console.print(tuning_text(tuner, console));
    } else {
      for (const RankedTiling& ranked : tuner.ranking()) batch.print_row(ranked_json(ranked));
      for (const std::string& note : tuner.notes()) console.complain(message_prefix(entry.place) + printable(note));
    }
    if (tuner.ranking().empty()) console.complain(message_prefix(entry.place) + "no tiling has passed a run");
    return !tuner.ranking().empty();
  };
  try {
    return batch.for_each_case(tune_case);
  } catch (const Interrupted&) {
    return ExitCode::kInterrupted;
  }
}

}  // namespace

Action tune_command(Flags& flags, Context& context) { return declare_command(flags, context, add_flags, tune_cases); }

}  // namespace tilecalc::app
