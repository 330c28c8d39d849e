#include <sys/wait.h>

#include "app/common/estimate_text.h"
#include "app/common/interruption.h"
#include "app/common/shared_flags.h"
#include "app/common/source_flags.h"
#include "app/common/trace_file.h"
#include "lib/analysis/estimate.h"
#include "lib/analysis/run/judge.h"
#include "lib/base/files/file.h"
#include "lib/base/json/write.h"
#include "lib/base/system/process.h"
#include "lib/formats/platforms/parts.h"
#include "lib/formats/results/result_json.h"
#include "lib/plugin/client/program.h"

namespace tilecalc::app {
namespace {

struct Options {
  UserProgram program{.source = {}};
  CaseOptions chip;  // only the platform and the threads
  PluginOptions run;
  bool json = false;
  bool shows_estimates = false;
  std::string trace_path;
};

void add_flags(Flags& flags, Context& context, Options& options) {
  flags.argument("FILE", "The source with main", [&](Flags::Text text) { options.program.source = text; });
  flags.arguments("ARGUMENTS", "For the program, after --", options.program.arguments);
  add_platform_flags(flags, context, options.chip);
  add_source_flags(flags, options.run.sources);
  add_kernel_flags(flags, options.run.has_auto_sync, options.run.timeout);
  add_policy_flags(flags, context.policy);
  add_threads_flag(flags, options.chip.threads);
  flags.toggle("--dry", "Make the checks without the kernels' arithmetic, and ignore the program's exit status",
               options.program.is_dry);
  flags.toggle("--estimate", "Print an estimate of each launch's time on the device", options.shows_estimates);
  add_trace_flag(flags, options.trace_path);
  flags.toggle("--json", "Print the launches and their problems as JSON, and the program's output on standard error",
               options.json);
}

/// Gathers what the worker tells, and shows each problem once for its line, however often the program launches.
class LaunchReport {
 public:
  LaunchReport(const Context& context, const Options& options, const Platform& platform)
      : context_(context), options_(options), platform_(platform) {
    if (!options.trace_path.empty()) trace_.emplace(options.trace_path);
  }

  void add(const protocol::ProgramNews& news) {
    const sim::Outcome& outcome = news.outcome;
    has_stopped_ = has_stopped_ || outcome.end == sim::Outcome::End::kStopped;
    if (!news.kernel.empty()) {
      launches_.emplace_back(json::Object{{"kernel", printable(news.kernel)},
                                          {"block_dim", news.block_dim},
                                          {"cores", outcome.cores},
                                          {"seconds", outcome.seconds}});
      if (outcome.estimate) add_estimate(printable(news.kernel), on_platform(*outcome.estimate, platform_));
    }
    for (const RunProblem& problem : outcome.problems) {
      const auto known = std::ranges::find_if(problems_, [&](const RunProblem& other) {
        return other.hazard == problem.hazard && other.severity == problem.severity && other.place == problem.place;
      });
      if (known != problems_.end()) {
        known->count = known->count.value_or(1) + problem.count.value_or(1);
        continue;
      }
      // Most kernels rely on automatic synchronisation in many places, so only the first of those is shown.
      const bool is_shown = problem.hazard != Hazard::kNeedsAutoSync ||
                            std::ranges::count(problems_, problem.hazard, &RunProblem::hazard) == 0;
      problems_.push_back(problem);
      if (is_shown && !options_.json) context_.console.complain(fmt::format("{}: {}", problem.severity, problem));
    }
  }

  ExitCode conclude(int status) const {
    if (trace_ && !trace_->write()) context_.console.complain(trace_->why_empty());
    const auto failures =
        std::ranges::count_if(problems_, [&](const RunProblem& each) { return fails(each, context_.policy); });
    const bool has_passed =
        failures == 0 && !has_stopped_ && (status == 0 || (options_.program.is_dry && WIFEXITED(status)));
    if (options_.json) {
      json::Array problems;
      for (const RunProblem& problem : problems_) problems.push_back(problem_json(problem));
      const json::Value exit_status =
          WIFEXITED(status) && !has_stopped_ ? json::Value(int64_t{WEXITSTATUS(status)}) : json::Value();
      const json::Object row = {{"platform", platform_.name},
                                {"passed", has_passed},
                                {"exit_status", exit_status},
                                {"launches", launches_},
                                {"problems", problems}};
      context_.console.print(json::to_line(row) + '\n');
    } else {
      const std::string end = has_stopped_ ? "was stopped" : exit_text(status);
      context_.console.complain(fmt::format(
          "{}: {} {} on {}, with {}; the program {}", has_passed ? "passed" : "FAILED", launches_.size(),
          launches_.size() == 1 ? "launch" : "launches", platform_.name, count_of(failures, "failure"), end));
    }
    return has_passed ? ExitCode::kFine : ExitCode::kFinding;
  }

 private:
  void add_estimate(const std::string& kernel, const Estimate& estimate) {
    launches_.back().add("estimate", estimate_json(estimate));
    const std::string title = fmt::format("launch {}, {}", launches_.size(), kernel);
    if (trace_) trace_->add(title, estimate);
    if (!options_.shows_estimates || options_.json) return;
    Sheet sheet(context_.console);
    sheet.add(estimate_facts(estimate));
    context_.console.note(fmt::format("{}\n{}", title, sheet.text()));
  }

  const Context& context_;
  const Options& options_;
  const Platform& platform_;
  std::optional<TraceFile> trace_;
  bool has_stopped_ = false;
  json::Array launches_;
  std::vector<RunProblem> problems_;
};

ExitCode launch_program(Options options, const Context& context) {
  UserProgram& program = options.program;
  if (program.source.empty()) fail("no program is given, as in: tilecalc launch add.asc");
  InputFile::open_regular(program.source);
  program.prints_to_error = options.json;
  if (options.json || options.shows_estimates) program.timing = Timing::kEstimate;
  if (!options.trace_path.empty()) program.timing = Timing::kTimeline;
  options.run.listener = build_listener(context.console);
  const CaseOverrides& chip = options.chip.overrides;
  std::vector<std::string> assumed;
  const Platform platform = resolve_platform(chip.platform ? &*chip.platform : nullptr, chip.figures,
                                             {"the program", default_part(usual_soc_of(program.source)).name}, assumed);

  const Interruption interruption;
  Threads threads(options.chip.threads, Interruption::requested);
  LaunchReport report(context, options, platform);
  try {
    const int status =
        run_user_program(program, platform, options.run, std::bind_front(&LaunchReport::add, &report), threads);
    return report.conclude(status);
  } catch (const Interrupted&) {
    return ExitCode::kInterrupted;
  }
}

}  // namespace

Action launch_command(Flags& flags, Context& context) {
  return declare_command(flags, context, add_flags, launch_program);
}

}  // namespace tilecalc::app
