#include "app/common/batch.h"

#include <algorithm>

#include "app/common/interruption.h"
#include "app/common/result_text.h"
#include "app/common/table.h"
#include "lib/analysis/explain.h"
#include "lib/base/json/write.h"
#include "lib/formats/results/expectation.h"
#include "lib/formats/results/result_json.h"

namespace tilecalc::app {

ResultView view_of(const CaseEntry& entry, const Result& result, const RunReport* run) {
  return {entry.request, result, run, entry.object.value().find("profile")};
}

Batch::Batch(CaseOptions options, const Context& context, bool has_bare_rows)
    : options_(std::move(options)),
      context_(context),
      console_(context.console),
      has_bare_rows_(has_bare_rows || !options_.get.empty()),
      progress_(console_),
      reader_(context.operators, options_.overrides),
      predicates_(context.operators),
      assertion_log_(options_.assertions) {
  for (const Predicate& assertion : options_.assertions) {
    if (assertion.reads_run() && !options_.runs) fail("--assert {} needs a run", in_quotes(assertion.text()));
  }
  if (!options_.csv) return;
  std::ranges::transform(options_.get, std::back_inserter(csv_columns_), result_column);
  set_csv_columns(usual_columns());
}

void Batch::set_csv_columns(Columns columns) {
  if (options_.get.empty()) csv_columns_ = std::move(columns);
}

ExitCode Batch::for_each_case(const Work& work) {
  return for_each_text({}, [&](const CaseText& text) {
    CaseEntry entry{text, reader_.read(text.object, text.origin, text.form)};
    assertions_.emplace(options_.assertions, text.object, predicates_, options_.runs);
    assertion_log_.note_left_out(*assertions_);
    if (assertions_->reads_explanation()) entry.request.wants_log = true;
    return work(entry);
  });
}

ExitCode Batch::for_each_text(Variables variables, const std::function<bool(const CaseText&)>& work) {
  if (options_.arguments.empty()) fail("no case is given: name a file, a folder, or - for standard input; see --help");
  work_ = work;
  cases_ = read_cases(options_.arguments, context_.operators, variables, options_.shard, *this);
  listener_.catch_up();
  progress_.waiting();
  if (!assertion_log_.finish(variables.empty() ? "case" : "point", options_.is_sharded, console_)) ++findings_;
  if (unreadable_ > 0) return ExitCode::kError;
  if (cases_ == 0) {
    const std::string& first = options_.arguments.front();
    fail("there is no case in {}", first == "-" ? "standard input" : printable(join(options_.arguments, ", ")));
  }
  return findings_ > 0 ? ExitCode::kFinding : ExitCode::kFine;
}

bool Batch::report(const CaseEntry& entry, const ResultView& view, const std::function<std::string()>& text) {
  const std::vector<FailedAssertion> failures = test_assertions(view);
  if (!options_.prints_rows()) {
    Sheet last(console_);
    for (const FailedAssertion& failure : failures) last.add(Style::kBad, "failure", failure.message);
    if (reported_++ > 0) console_.print("\n");
    console_.print((text ? text() : result_text(view.request, view.result, view.run, console_)) + last.text());
    return is_fine(entry.place, view, {}) && failures.empty();
  }
  if (!failures.empty()) add_failures(view.row(), failures);                         // CSV may not need the row at all
  if (pins_explanation(options_.get)) view.explained_row(timing_for(options_.get));  // once for all the keys
  if (options_.csv) {
    const std::string line = columns_line(csv_columns_, view, Separator::kComma);
    console_.print(reported_++ == 0 ? header_line(csv_columns_) + line : line);
  } else {
    print_row(view.row());
  }
  return is_fine(entry.place, view, failures);
}

std::vector<FailedAssertion> Batch::test_assertions(const ResultView& view, bool* has_decided) {
  if (!assertions_) return {};
  return assertion_log_.test(*assertions_, view, has_decided);
}

bool Batch::is_fine(const Place& place, const ResultView& view, const std::vector<FailedAssertion>& failures) {
  const Result& result = view.result;
  const RunReport* run = view.run;
  const std::vector<std::string> strict = strict_failures(result.warnings, context_.policy);
  std::vector<std::string> findings = strict;
  if (!result.accepted()) findings.push_back(fmt::format("rejected: {}", result.reason.text()));
  if (run != nullptr) std::ranges::copy(run->failures, std::back_inserter(findings));
  // Bare values do not say what went wrong, and a warning does not say that it is a failure.
  std::vector<std::string> messages = has_bare_rows_ ? findings : strict;
  if (has_bare_rows_ && findings.empty() && run != nullptr && run->compared_only_zeros()) {
    messages.emplace_back("an output should hold only zeros or non-finite values, so this pass proves little");
  }
  for (const FailedAssertion& failure : failures) messages.push_back(failure.message);
  const bool has_finding = !findings.empty() || !failures.empty();
  // A message first prints the rows that wait, which may free `view` and `failures`.
  for (const std::string& message : messages) complain(message_prefix(place) + message);
  return !has_finding;
}

void Batch::print_row(const json::Value& result) {
  console_.print(options_.json ? json::to_line(result) + '\n' : keys_line(options_.get, result, Separator::kTab));
}

void Batch::take(const CaseText& text) {
  if (Interruption::requested()) {
    listener_.catch_up();
    throw Interrupted();
  }
  progress_.working_on(text.ordinal);
  if (!work_(text)) ++findings_;
}

void Batch::bad_case(const Place& place, std::string_view cause) {
  ++unreadable_;
  complain(message_prefix(place).append(cause));
  if (listener_.unreadable) listener_.unreadable(place, cause);
  if ((options_.json || has_bare_rows_) && !options_.csv && !place.file.empty()) {
    print_row(options_.json ? error_json(place.line, cause) : json::Value());
  }
}

void Batch::bad_file(std::string_view message) {
  ++unreadable_;
  complain(message);
  if (listener_.unreadable) listener_.unreadable({}, message);
}

void Batch::before_waiting() {
  listener_.catch_up();
  progress_.waiting();
  console_.flush();
}

void Batch::complain(std::string_view message) {
  listener_.catch_up();
  console_.complain(message);
}

}  // namespace tilecalc::app
