#pragma once

#include <cstdint>
#include <functional>

#include "app/common/assertion_log.h"
#include "app/common/progress.h"
#include "app/common/shared_flags.h"

namespace tilecalc::app {

/// The view has the case's `profile`, if it has one. `run` may be null.
ResultView view_of(const CaseEntry& entry, const Result& result, const RunReport* run);

/// The loop over a command's cases. It also prints their rows and errors, and works out the exit code.
class Batch final : private CaseSink {
 public:
  /// Processes one case, and returns false for a finding. An `Error` that it throws ends only that case.
  using Work = std::function<bool(CaseEntry&)>;

  /// Optional hooks, for a command that writes a report of its own or delays its output.
  struct Listener {
    std::function<void(const Place&, std::string_view cause)> unreadable{};  // the place is empty for a whole file
    std::function<void()> file_done = [] {};
    std::function<void()> catch_up = [] {};  // prints what the command has held back, before a message or a pause
  };

  /// `has_bare_rows` says that the command prints a row of bare values for each case, even without `--get`.
  Batch(CaseOptions options, const Context& context, bool has_bare_rows = false);

  void listen(Listener listener) { listener_ = std::move(listener); }

  ExitCode for_each_case(const Work& work);

  /// Like `for_each_case`, but `work` gets each case unread, and reads it through `reader`. Sweeps need this.
  ExitCode for_each_text(Variables variables, const std::function<bool(const CaseText&)>& work);
  CaseReader& reader() { return reader_; }

  Progress& progress() { return progress_; }

  /// Replaces the `usual_columns` of `--csv`, unless `--get` names others.
  void set_csv_columns(Columns columns);

  /// Tests the assertions, prints the result as a row or else as text, and then calls `is_fine`. `text` may be null.
  bool report(const CaseEntry& entry, const ResultView& view, const std::function<std::string()>& text = nullptr);

  /// Tests the assertions of the case that `for_each_case` is at, and says whether it `has_decided` any.
  std::vector<FailedAssertion> test_assertions(const ResultView& view, bool* has_decided = nullptr);
  AssertionLog& assertion_log() { return assertion_log_; }

  /// Returns false if a printed result is a finding. If its row does not show why, the reason goes to standard error.
  bool is_fine(const Place& place, const ResultView& view, const std::vector<FailedAssertion>& failures);

  /// Prints the whole result under `--json`, and otherwise the values that `--get` names.
  void print_row(const json::Value& result);

  /// Returns how many cases there were, in all shards together.
  int64_t cases() const { return cases_; }

  /// Returns how many cases and files could not be read.
  int64_t unreadable() const { return unreadable_; }

 private:
  void take(const CaseText& text) override;
  void bad_case(const Place& place, std::string_view cause) override;
  void bad_file(std::string_view message) override;
  void remark(std::string_view message) override { complain(message); }
  void file_done() override { listener_.file_done(); }
  void before_waiting() override;

  void complain(std::string_view message);

  CaseOptions options_;
  const Context& context_;
  Console& console_;
  bool has_bare_rows_;
  Progress progress_;
  CaseReader reader_;
  PredicateReader predicates_;
  AssertionLog assertion_log_;
  std::optional<Assertions> assertions_;  // of the current case
  Columns csv_columns_;
  std::function<bool(const CaseText&)> work_;
  Listener listener_;
  int64_t cases_ = 0;
  int64_t reported_ = 0;
  int64_t findings_ = 0;
  int64_t unreadable_ = 0;
};

}  // namespace tilecalc::app
