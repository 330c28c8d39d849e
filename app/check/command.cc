#include <algorithm>
#include <map>

#include "app/check/junit.h"
#include "app/common/batch.h"
#include "app/common/coverage.h"
#include "app/common/interruption.h"
#include "app/common/reproduce.h"
#include "lib/analysis/check/updater.h"
#include "lib/analysis/check/verdict.h"
#include "lib/formats/cases/case_writer.h"

namespace tilecalc::app {
namespace {

using Lines = std::vector<std::string>;

struct Options {
  CaseOptions cases;
  CheckOptions check;
  ExecutionFlags execution;
  std::string junit_path;  // empty if there is to be no report
};

void add_flags(Flags& flags, Context& context, Options& options) {
  add_case_flags(flags, "Files, folders, or - for standard input", context, options.cases);
  add_assert_flag(flags, context, options.cases);
  // With any of these four flags, --update would write results that the file's own cases do not give.
  flags.toggle("--update", "Rewrite each expect that differs, and add those that are missing", options.check.update)
      .excludes("--shard")
      .excludes("--platform")
      .excludes("--set")
      .excludes("--tiling");
  add_pin_flag(flags, context, options.check.pinned).needs("--update");
  flags.value("--junit", "FILE", "Also write a JUnit XML report",
              [&](Flags::Text text) { options.junit_path = read_output_path(text, "report.xml"); });
  options.execution.add_as_optional(flags, "Execute each case too");
}

void require_usable(const Options& options, const Catalogue& operators) {
  if (is_shorthand(options.cases.arguments, operators)) {
    fail("check takes files, folders or -: a case in words has no expect to compare with");
  }
  if (!options.check.run && std::ranges::any_of(options.check.pinned, is_key_of_run)) {
    fail("--pin names a key of a run, so give --run");
  }
  for (const std::string& argument : options.check.update ? options.cases.arguments : Lines()) {
    if (is_stream(argument)) fail("--update rewrites files, and {} is a stream", in_quotes(argument));
  }
}

std::string reach_text(std::string_view op, const Reach& reach) {
  Lines reached;
  Names missed;
  const auto add = [&](std::string_view name, int64_t cases) {
    cases == 0 ? missed.push_back(name) : reached.push_back(fmt::format("{} ({})", name, cases));
  };
  for (const auto& [name, cases] : reach.listed) add(name, cases);
  for (const auto& [name, cases] : reach.unlisted) add(name, cases);
  std::string text = fmt::format("{}: {} of {} strategies reached", op, reached.size(), reached.size() + missed.size());
  if (reach.without_plan > 0) text += fmt::format(", {} without a plan", count_of(reach.without_plan, "case"));
  text += reach.rejected > 0 ? fmt::format(", {} rejected\n", count_of(reach.rejected, "case")) : "\n";
  if (!reached.empty()) text += fmt::format("  reached  {}\n", join(reached, ", "));
  if (!missed.empty()) text += fmt::format("  missed   {}\n", join(missed, ", "));
  const auto key_text = [](const auto& key) { return fmt::format("{} ({})", key.first, key.second); };
  if (!reach.keys.empty()) text += fmt::format("  keys     {}\n", join(reach.keys, ", ", key_text));
  return text;
}

std::string update_text(const Updater::Counts& counts) {
  const std::string unwritten = counts.unwritten > 0 ? fmt::format("; {} could not be written", counts.unwritten) : "";
  if (counts.cases == 0) return fmt::format("no case updated{}\n", unwritten);
  return fmt::format("{} updated in {}{}\n", count_of(counts.cases, "case"), count_of(counts.files, "file"), unwritten);
}

JunitReport::Outcome outcome_of(const Verdict& verdict) {
  if (verdict.skipped()) return JunitReport::Outcome::kSkipped;
  return verdict.failed() ? JunitReport::Outcome::kFailed : JunitReport::Outcome::kPassed;
}

/// Passes each case to the `Checker`, and shows the verdicts.
class CheckReport {
 public:
  CheckReport(const Options& options, const Context& context)
      : options_(options),
        context_(context),
        batch_(options.cases, context),
        threads_(options.cases.threads, Interruption::requested),
        checker_(context.operators, options.check, threads_),
        coverage_(context) {
    if (!options.junit_path.empty()) junit_.emplace(options.junit_path);
    batch_.listen({.unreadable = [this](const Place& place, std::string_view cause) { note_unreadable(place, cause); },
                   .file_done = [this] { update_file(); }});
  }

  ExitCode check_all() {
    ExitCode code = batch_.for_each_case([&](CaseEntry& entry) { return check(entry); });
    code = coverage_.finish(code, options_.cases.prints_rows());
    tell(summary());
    context_.console.flush();
    if (junit_) junit_->write();
    return updater_.counts().unwritten > 0 ? ExitCode::kError : code;
  }

 private:
  bool check(CaseEntry& entry) {
    coverage_.include(*entry.request.op);
    std::vector<FailedAssertion> assertions;
    Verdict verdict = checker_.check(entry.request, entry.object, [&](const ResultView& view) {
      bool has_decided = false;
      assertions = batch_.test_assertions(view, &has_decided);
      return has_decided || !assertions.empty();
    });
    for (const FailedAssertion& failure : assertions) verdict.failures.push_back(failure.message);
    add_failures(verdict.row, assertions);
    const JunitReport::Outcome outcome = outcome_of(verdict);
    ++counts_[outcome];
    if (!verdict.why_not_run.empty()) ++not_run_[verdict.why_not_run];
    if (verdict.expects_run && !options_.check.run) ++needing_run_;
    if (verdict.compared_only_zeros) ++only_zeros_;
    if (verdict.pins_false_alarm) ++false_alarms_;
    reach_.try_emplace(entry.request.op->name, *entry.request.op).first->second.count(verdict.result);
    if (!verdict.changes.empty()) {
      updater_.set_expectation(entry, verdict.new_expect);
      tell_about(entry, Style::kWarning, "UPDATE", verdict.changes);
    }
    if (options_.cases.prints_rows()) {
      verdict.row.add("passed", verdict.passed());
      if (verdict.skipped()) verdict.row.add("skipped", verdict.refusal_to_run);
      verdict.row.add("differences", differences_json(verdict.differences));
      batch_.print_row(verdict.row);
    }
    if (verdict.failed()) {
      const RunOptions* run = verdict.was_run && options_.check.run ? &*options_.check.run : nullptr;
      verdict.failures.push_back(fmt::format("reproduce: {}", reproducing_command(entry, options_.cases, run)));
      tell_about(entry, Style::kBad, "FAILED", verdict.failures);
    } else if (verdict.is_finding()) {
      tell_about(entry, Style::kBad, "SKIPPED",
                 {fmt::format("it expects something of run, but {}", verdict.refusal_to_run)});
    }
    if (junit_) {
      junit_->add({.place = entry.place,
                   .name = entry.request.name.empty() ? case_to_shorthand(entry.request) : entry.request.name,
                   .outcome = outcome,
                   .details = verdict.skipped() ? verdict.refusal_to_run : join(verdict.failures, "\n")});
    }
    return !verdict.is_finding();
  }

  void update_file() {
    try {
      updater_.end_file();
    } catch (const Error& error) {
      context_.console.complain(error.what());
    }
  }

  void note_unreadable(const Place& place, std::string_view cause) {
    updater_.found_unreadable();
    if (!junit_) return;
    junit_->add({.place = place,
                 .name = place.line > 0 ? fmt::format("line {}", place.line) : "unreadable file",
                 .outcome = JunitReport::Outcome::kUnreadable,
                 .details = std::string(cause)});
  }

  std::string summary() {
    std::string text;
    for (const Operator* op : context_.operators) {
      if (reach_.contains(op->name)) text += reach_text(op->name, reach_.at(op->name));
    }
    for (const auto& [reason, cases] : not_run_) {
      text += fmt::format("{} not run, {}\n", count_of(cases, "case"), reason);
    }
    if (needing_run_ > 0) {
      text += fmt::format("{} with a run in the expect, which needs --run\n", count_of(needing_run_, "case"));
    }
    if (only_zeros_ > 0) {
      text += fmt::format("{} with an output that should hold only zeros or non-finite values, which proves little\n",
                          count_of(only_zeros_, "case"));
    }
    if (false_alarms_ > 0) {
      text +=
          fmt::format("{} with missing_cores in the expect, although the blocks may take turns; --update drops it\n",
                      count_of(false_alarms_, "case"));
    }
    if (options_.check.update) text += update_text(updater_.counts());
    if (!options_.check.pinned.empty()) text += "--pin adds to a new expect only; delete an old one to renew it\n";
    // An updated case has passed only if its file could be written.
    using enum JunitReport::Outcome;
    const int64_t unwritten = std::min(updater_.counts().unwritten, counts_[kPassed]);
    return text + fmt::format("{} passed, {} failed{}\n", counts_[kPassed] - unwritten,
                              counts_[kFailed] + unwritten + batch_.unreadable(),
                              counts_[kSkipped] > 0 ? fmt::format(", {} skipped", counts_[kSkipped]) : "");
  }

  void tell_about(const CaseEntry& entry, Style style, std::string_view label, const Lines& lines) const {
    if (options_.cases.json) return;
    const Case& request = entry.request;
    tell(fmt::format("{} {}{}\n  {}\n",
                     options_.cases.prints_rows() ? std::string(label) : context_.console.styled(style, label),
                     message_prefix(entry.place), printable(request.name.empty() ? request.op->name : request.name),
                     join(lines, "\n  ")));
  }

  /// Prints text for a person. The text goes to standard error if standard output holds rows for a program.
  void tell(std::string_view text) const {
    options_.cases.prints_rows() ? context_.console.note(text) : context_.console.print(text);
  }

  const Options& options_;
  const Context& context_;
  Batch batch_;
  Threads threads_;
  Checker checker_;
  CoverageReport coverage_;
  Updater updater_;
  std::optional<JunitReport> junit_;
  std::map<std::string_view, Reach> reach_;      // by operator
  std::map<std::string_view, int64_t> not_run_;  // by reason
  std::map<JunitReport::Outcome, int64_t> counts_;
  int64_t only_zeros_ = 0;
  int64_t false_alarms_ = 0;
  int64_t needing_run_ = 0;
};

ExitCode check_cases(Options& options, const Context& context) {
  options.check.run = options.execution.options_if_asked(context.policy);
  options.cases.runs = options.check.run.has_value();
  options.check.shown = options.cases.get;
  options.check.policy = context.policy;
  require_usable(options, context.operators);
  return CheckReport(options, context).check_all();
}

}  // namespace

Action check_command(Flags& flags, Context& context) { return declare_command(flags, context, add_flags, check_cases); }

}  // namespace tilecalc::app
