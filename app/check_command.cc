#include <algorithm>
#include <map>

#include "app/batch.h"
#include "app/commands.h"
#include "app/interruption.h"
#include "app/reproduce.h"
#include "lib/json/write.h"
#include "lib/results/expectation.h"
#include "lib/results/explanation_json.h"
#include "lib/results/result_keys.h"
#include "lib/tiling/tile.h"
#include "ops/operators.h"

namespace tilecalc::app {
namespace {

/// Which strategies the cases reached, for each operator that they name.
class Reach {
 public:
  void count(const Operator& op, const Result& result) {
    ++counts_[&op][result.accepted() ? result.strategy_name() : kRejected];
  }

  std::string text() {
    std::string text;
    for (const Operator* op : built_in_operators()) {
      if (!counts_.contains(op)) continue;
      auto& counts = counts_[op];
      std::vector<std::string> reached;
      Names missed;
      for (const Strategy* strategy : op->strategies) {
        if (counts[strategy->name] == 0) {
          missed.push_back(strategy->name);
        } else {
          reached.push_back(fmt::format("{} ({})", strategy->name, counts[strategy->name]));
        }
      }
      text += fmt::format("{}: {} of {} strategies reached", op->name, reached.size(), op->strategies.size());
      if (const int64_t count = counts[Result::kNoStrategy]; count > 0) {
        text += fmt::format(", {} without a plan", count_of(count, "case"));
      }
      text += counts[kRejected] > 0 ? fmt::format(", {} rejected\n", count_of(counts[kRejected], "case")) : "\n";
      if (!reached.empty()) text += fmt::format("  reached  {}\n", join(reached, ", "));
      if (!missed.empty()) text += fmt::format("  missed   {}\n", join(missed, ", "));
    }
    return text;
  }

 private:
  static constexpr std::string_view kRejected = "rejected";

  std::map<const Operator*, std::map<std::string_view, int64_t>> counts_;  // by strategy
};

json::Array differences_json(const std::vector<Difference>& differences) {
  json::Array list;
  for (const auto& [key, expected, actual] : differences) {
    json::Value& object = list.emplace_back();
    object.add("key", key);
    object.add("expected", expected);
    object.add("actual", actual);
  }
  return list;
}

class Checker {
 public:
  Checker(const CaseOptions& options, const std::optional<RunOptions>& run_options, Console& console)
      : options_(options),
        run_options_(run_options),
        console_(console),
        batch_(options, console),
        threads_(options.threads, Interruption::requested) {}

  ExitCode check_all() {
    const ExitCode code = batch_.for_each_case([&](const CaseEntry& entry) { return check(entry); });
    std::string summary = reach_.text();
    if (not_run_ > 0) {
      summary += fmt::format("{} not run, being larger than --max-memory\n", count_of(not_run_, "case"));
    }
    tell(summary + fmt::format("{} passed, {} failed\n", passed_, failed_ + batch_.unreadable()));
    return code;
  }

 private:
  bool check(const CaseEntry& entry) {
    const auto expect = entry.object.find("expect");
    if (expect) keys_.require_keys_of(*expect);
    const Result result = tile(entry.request);
    const std::optional<RunReport> report = run_if_asked(entry.request, result);
    json::Value row = entry_json(entry, result, report ? &*report : nullptr);
    if (expect && expect->find("explain")) row.add("explain", explanation_json(result, explain(entry.request, result)));

    std::vector<std::string> failures;
    std::vector<Difference> found;
    if (expect && expects_something(expect->value())) {
      found = differences(*expect, row);
    } else {
      failures.emplace_back("the case has no expect, or an empty one, so nothing is checked");
    }
    for (const auto& [key, expected, actual] : found) {
      failures.push_back(fmt::format("{}: expected {}, got {}", key, json::to_line(expected),
                                     actual.is_null() ? "nothing" : json::to_line(actual)));
    }
    if (!found.empty() && !result.accepted()) failures.push_back(fmt::format("rejected: {}", result.reason.text()));
    std::ranges::copy(batch_.strict_failures(result), std::back_inserter(failures));
    // A case may pin a known defect, by expecting its run to fail.
    const json::Value* pinned = entry.object.value().find_path("expect.run.passed");
    const bool run_failed = report && !report->passed() && (pinned == nullptr || json::to_line(*pinned) != "false");
    if (run_failed) std::ranges::copy(report->failures, std::back_inserter(failures));

    reach_.count(*entry.request.op, result);
    ++(failures.empty() ? passed_ : failed_);
    if (options_.prints_rows()) {
      row.add("passed", failures.empty());
      row.add("differences", differences_json(found));
      batch_.print_row(row);
    }
    if (!failures.empty() && !options_.json) tell(failure_text(entry, failures, report.has_value()));
    return failures.empty();
  }

  std::optional<RunReport> run_if_asked(const Case& request, const Result& result) {
    if (!run_options_ || !result.accepted()) return std::nullopt;
    try {
      return run(request, result, *run_options_, threads_);
    } catch (const TooLargeToRun&) {
      ++not_run_;
      return std::nullopt;
    }
  }

  std::string failure_text(const CaseEntry& entry, const std::vector<std::string>& failures, bool was_run) const {
    const std::string_view name = entry.request.name.empty() ? entry.request.op->name : entry.request.name;
    return fmt::format("{} {}{}\n  {}\n  reproduce: {}\n",
                       options_.prints_rows() ? "FAILED" : console_.styled(Style::kBad, "FAILED"),
                       message_prefix(entry.place), printable(name), join(failures, "\n  "),
                       reproducing_command(entry, options_, was_run && run_options_ ? &*run_options_ : nullptr));
  }

  /// Text for a person stays out of the rows.
  void tell(std::string_view text) { options_.prints_rows() ? console_.note(text) : console_.print(text); }

  const CaseOptions& options_;
  const std::optional<RunOptions>& run_options_;
  Console& console_;
  Batch batch_;
  Threads threads_;
  ResultKeys keys_{built_in_operators()};
  Reach reach_;
  int64_t passed_ = 0;
  int64_t failed_ = 0;
  int64_t not_run_ = 0;
};

}  // namespace

ExitCode check_command(const CaseOptions& options, const std::optional<RunOptions>& run_options, Console& console) {
  if (are_words(options.arguments, built_in_operators())) {
    fail("check takes files, folders or -: a case in words has no expect to compare with");
  }
  return Checker(options, run_options, console).check_all();
}

}  // namespace tilecalc::app
