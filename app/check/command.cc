#include <algorithm>
#include <filesystem>

#include "app/check/junit.h"
#include "app/check/reach.h"
#include "app/check/updater.h"
#include "app/commands.h"
#include "app/common/batch.h"
#include "app/common/catalogue.h"
#include "app/common/interruption.h"
#include "app/common/reproduce.h"
#include "lib/base/json/write.h"
#include "lib/formats/cases/case_writer.h"
#include "lib/formats/results/expectation.h"
#include "lib/formats/results/explanation_json.h"
#include "lib/formats/results/result_keys.h"
#include "lib/tiling/tile.h"

namespace tilecalc::app {
namespace {

using Lines = std::vector<std::string>;

std::string_view shown_name(const Case& request) { return request.name.empty() ? request.op->name : request.name; }

Lines mismatch_lines(bool has_expect, const std::vector<Difference>& found, const Result& result) {
  if (!has_expect) return {"the case has no expect, or an empty one, so nothing is checked; --update adds one"};
  Lines lines;
  std::ranges::transform(found, std::back_inserter(lines), difference_text);
  if (!found.empty() && !result.accepted()) lines.push_back(fmt::format("rejected: {}", result.reason.text()));
  return lines;
}

/// Unless the case pins a known defect, by expecting its run to fail.
bool run_fails(const RunReport& report, const json::Value& expect) {
  const json::Value* pinned = expect.find_path("run.passed");
  return !report.passed() && (pinned == nullptr || json::to_line(*pinned) != "false");
}

class Checker {
 public:
  Checker(const CaseOptions& options, const CheckOptions& check, const std::optional<RunOptions>& run_options,
          Console& console)
      : options_(options),
        check_(check),
        run_options_(run_options),
        console_(console),
        batch_(options, console),
        threads_(options.threads, Interruption::requested),
        updater_(console) {
    if (!check.junit_path.empty()) junit_.emplace(check.junit_path);
    batch_.listen({.unreadable = [this](const Place& place, std::string_view cause) { note_unreadable(place, cause); },
                   .file_done = [this] { updater_.end_file(); }});
  }

  ExitCode check_all() {
    const ExitCode code = batch_.for_each_case([&](const CaseEntry& entry) { return check(entry); });
    std::string summary = reach_.text();
    if (not_run_ > 0) {
      summary += fmt::format("{} not run, being larger than --max-memory\n", count_of(not_run_, "case"));
    }
    if (without_kernel_ > 0) {
      summary += fmt::format("{} not run, since a plugin brings no kernel\n", count_of(without_kernel_, "case"));
    }
    if (lacking_run_ > 0) {
      summary += fmt::format("{} with a run in the expect, which needs --run\n", count_of(lacking_run_, "case"));
    }
    if (check_.update) summary += updater_.summary();
    if (!check_.pinned.empty()) summary += "--pin adds to a new expect only; delete an old one to renew it\n";
    const int64_t left = updater_.left();
    tell(summary + fmt::format("{} passed, {} failed\n", std::max<int64_t>(passed_ - left, 0),
                               failed_ + std::min(left, passed_) + batch_.unreadable()));
    console_.flush();
    if (junit_) junit_->write();
    return left > 0 ? ExitCode::kError : code;
  }

 private:
  /// None if it is empty.
  std::optional<json::Node> expectation_of(const CaseEntry& entry) const {
    const std::optional<json::Node> expect = entry.object.find("expect");
    // A plugin's fields come and go as its source is edited, and that is what an update is for.
    const bool keys_may_go = check_.update && entry.request.op->plugin != nullptr;
    if (expect && !keys_may_go) keys_.require_keys_of(*expect);
    return expect && expects_something(expect->value()) ? expect : std::nullopt;
  }

  bool check(const CaseEntry& entry) {
    const std::optional<json::Node> expect = expectation_of(entry);
    const bool explains = (expect && expect->find("explain")) || pins_explanation(check_.pinned);
    const Result result = explains ? tile_to_explain(entry.request) : tile(entry.request);
    const std::optional<RunReport> report = run_if_asked(entry.request, result);
    json::Value row = entry_json(entry, result, report ? &*report : nullptr);
    if (explains) row.add("explain", explanation_json(result, explain(entry.request, result)));

    if (expect && expect->find("run") && !run_options_) ++lacking_run_;
    const bool excuses_run = !report && result.accepted() && (run_options_ || check_.update);
    std::vector<Difference> found = expect ? differences(*expect, row) : std::vector<Difference>();
    if (excuses_run) std::erase_if(found, [](const Difference& one) { return split(one.key, ".").front() == "run"; });
    json::Value renewed;
    Lines failures;
    if (const Warning* failure = host_failure_among(result.warnings);
        failure != nullptr && !options_.allows(failure->hazard)) {
      failures = {fmt::format("{}: {}", failure->hazard, result.reason.text())};  // whatever is expected
    } else if (check_.update && (!expect || !found.empty())) {
      renewed = expect ? updated_expectation(*expect, row, check_.pinned) : new_expectation(row, check_.pinned);
      update(entry, expect, renewed);
    } else {
      failures = mismatch_lines(expect.has_value(), found, result);
    }
    std::ranges::copy(batch_.strict_failures(result), std::back_inserter(failures));
    // By the old expect, so that an update does not excuse a new failure.
    if (report && run_fails(*report, expect ? expect->value() : renewed)) {
      std::ranges::copy(report->failures, std::back_inserter(failures));
    }

    reach_.count(*entry.request.op, result);
    if (options_.prints_rows()) {
      row.add("passed", failures.empty());
      row.add("differences", differences_json(found));
      batch_.print_row(row);
    }
    return conclude(entry, std::move(failures), report.has_value());
  }

  std::optional<RunReport> run_if_asked(const Case& request, const Result& result) {
    if (!run_options_ || !result.accepted()) return std::nullopt;
    if (request.op->plugin != nullptr) {
      ++without_kernel_;
      return std::nullopt;
    }
    try {
      return run(request, result, *run_options_, threads_);
    } catch (const TooLargeToRun&) {
      ++not_run_;
      return std::nullopt;
    }
  }

  void update(const CaseEntry& entry, const std::optional<json::Node>& old, const json::Value& expect) {
    Lines changes;
    if (old) {
      for (const auto& [key, was, now] : differences(*old, expect)) {
        changes.push_back(fmt::format("{}: {} -> {}", key, value_text(was), value_text(now)));
      }
    } else {
      changes.push_back(fmt::format("expect: {}", json::to_line(expect)));
    }
    if (changes.empty()) return;
    updater_.set_expectation(entry, expect);
    tell_of(entry, Style::kWarning, "UPDATE", changes);
  }

  bool conclude(const CaseEntry& entry, Lines failures, bool was_run) {
    const bool passed = failures.empty();
    ++(passed ? passed_ : failed_);
    if (!passed) {
      const RunOptions* run = was_run && run_options_ ? &*run_options_ : nullptr;
      failures.push_back(fmt::format("reproduce: {}", reproducing_command(entry, options_, run)));
      tell_of(entry, Style::kBad, "FAILED", failures);
    }
    if (junit_) {
      junit_->add({.place = entry.place,
                   .name = entry.request.name.empty() ? case_to_shorthand(entry.request) : entry.request.name,
                   .verdict = passed ? JunitReport::Verdict::kPassed : JunitReport::Verdict::kFailed,
                   .details = join(failures, "\n")});
    }
    return passed;
  }

  void note_unreadable(const Place& place, std::string_view cause) {
    updater_.found_unreadable();
    if (!junit_) return;
    junit_->add({.place = place,
                 .name = place.line > 0 ? fmt::format("line {}", place.line) : "unreadable file",
                 .verdict = JunitReport::Verdict::kUnreadable,
                 .details = std::string(cause)});
  }

  void tell_of(const CaseEntry& entry, Style style, std::string_view verdict, const Lines& lines) {
    if (options_.json) return;
    tell(fmt::format("{} {}{}\n  {}\n", options_.prints_rows() ? std::string(verdict) : console_.styled(style, verdict),
                     message_prefix(entry.place), printable(shown_name(entry.request)), join(lines, "\n  ")));
  }

  /// Text for a person stays out of the rows.
  void tell(std::string_view text) { options_.prints_rows() ? console_.note(text) : console_.print(text); }

  const CaseOptions& options_;
  const CheckOptions& check_;
  const std::optional<RunOptions>& run_options_;
  Console& console_;
  Batch batch_;
  Threads threads_;
  ResultKeys keys_{known_operators()};
  Reach reach_;
  Updater updater_;
  std::optional<JunitReport> junit_;
  int64_t passed_ = 0;
  int64_t failed_ = 0;
  int64_t not_run_ = 0;
  int64_t without_kernel_ = 0;
  int64_t lacking_run_ = 0;
};

void require_updatable(const std::string& argument) {
  std::error_code ignored;
  const std::filesystem::file_status status = std::filesystem::status(argument, ignored);
  if (argument == "-" || argument == "/dev/stdin" || std::filesystem::is_other(status)) {
    fail("--update rewrites files, and {} is a stream", in_quotes(argument));
  }
}

}  // namespace

ExitCode check_command(const CaseOptions& options, const CheckOptions& check,
                       const std::optional<RunOptions>& run_options, Console& console) {
  if (is_shorthand(options.arguments, known_operators())) {
    fail("check takes files, folders or -: a case in words has no expect to compare with");
  }
  if (!run_options &&
      std::ranges::any_of(check.pinned, [](const std::string& key) { return key.starts_with("run."); })) {
    fail("--pin names a key of a run, so give --run");
  }
  if (check.update) std::ranges::for_each(options.arguments, require_updatable);
  return Checker(options, check, run_options, console).check_all();
}

}  // namespace tilecalc::app
