#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "app/common/console.h"
#include "app/common/options.h"
#include "app/common/progress.h"
#include "lib/formats/cases/case_source.h"

namespace tilecalc::app {

/// The result with what it repeats of the case.
json::Value entry_json(const CaseEntry& entry, const Result& result, const RunReport* run);

/// What the commands that take cases share: the loop over them, the rows, the errors and the exit code.
class Batch final : private CaseSink {
 public:
  /// Does one case, and returns whether it is fine. An `Error` that it throws costs no other case.
  using Work = std::function<bool(const CaseEntry&)>;

  /// For a command that keeps an account of its own.
  struct Listener {
    std::function<void(const Place&, std::string_view cause)> unreadable{};  // the place is empty for a whole file
    std::function<void()> file_done{};
    std::function<void()> catch_up{};  // prints what it has held back, before a message or a pause
  };

  Batch(const CaseOptions& options, Console& console);

  void listen(Listener listener) { listener_ = std::move(listener); }

  ExitCode for_each_case(const Work& work);

  /// The same, for work that reads each case itself.
  ExitCode for_each_text(Variables variables, const std::function<bool(const CaseText&)>& work);
  CaseReader& reader() { return reader_; }
  Progress& progress() { return progress_; }

  /// Prints a result as text, JSON, bare values or words, and returns whether it is fine. `run` may be null.
  bool report(const CaseEntry& entry, const Result& result, const RunReport* run);

  /// Returns whether a result that has been printed is fine, and says why not where its row does not.
  bool judge(const CaseEntry& entry, const Result& result, const RunReport* run);

  /// With an empty line between two cases.
  void print_text(std::string_view text);

  /// For `--json` and `--get`.
  void print_row(const json::Value& result);

  /// One line for each warning that fails `--strict`.
  std::vector<std::string> strict_failures(const Result& result) const;

  /// In all shards.
  int64_t cases() const { return cases_; }

  /// Cases and files.
  int64_t unreadable() const { return unreadable_; }

 private:
  void take(const CaseText& text) override;
  void bad_case(const Place& place, std::string_view cause) override;
  void bad_file(std::string_view message) override;
  void file_done() override;
  void before_waiting() override;

  void catch_up() const;
  void complain(std::string_view message);

  const CaseOptions& options_;
  Console& console_;
  Progress progress_;
  CaseReader reader_;
  std::function<bool(const CaseText&)> work_;
  Listener listener_;
  int64_t cases_ = 0;
  int64_t reported_ = 0;
  int64_t findings_ = 0;
  int64_t unreadable_ = 0;
};

}  // namespace tilecalc::app
