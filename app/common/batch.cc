#include "app/common/batch.h"

#include <algorithm>

#include "app/common/interruption.h"
#include "app/common/result_text.h"
#include "lib/base/json/write.h"
#include "lib/formats/results/result_json.h"

namespace tilecalc::app {

json::Value entry_json(const CaseEntry& entry, const Result& result, const RunReport* run) {
  return result_json(entry.request, result, run, entry.object.value().find("profile"));
}

Batch::Batch(CaseOptions options, const Context& context, bool has_bare_rows)
    : options_(std::move(options)),
      context_(context),
      console_(context.console),
      has_bare_rows_(has_bare_rows || !options_.get.empty()),
      progress_(console_),
      reader_(context.operators, options_.overrides) {}

ExitCode Batch::for_each_case(const Work& work) {
  return for_each_text({}, [&](const CaseText& text) {
    CaseEntry entry{text, reader_.read(text.object, text.origin, text.form)};
    return work(entry);
  });
}

ExitCode Batch::for_each_text(Variables variables, const std::function<bool(const CaseText&)>& work) {
  if (options_.arguments.empty()) fail("no case is given: name a file, a folder, or - for standard input; see --help");
  work_ = work;
  cases_ = read_cases(options_.arguments, context_.operators, variables, options_.shard, *this);
  listener_.catch_up();
  progress_.waiting();
  if (unreadable_ > 0) return ExitCode::kError;
  if (cases_ == 0) {
    const std::string& first = options_.arguments.front();
    fail("there is no case in {}", first == "-" ? "standard input" : printable(join(options_.arguments, ", ")));
  }
  return findings_ > 0 ? ExitCode::kFinding : ExitCode::kFine;
}

bool Batch::report(const CaseEntry& entry, const Result& result, const RunReport* run) {
  if (options_.prints_rows()) {
    print_row(entry_json(entry, result, run));
  } else {
    print_text(result_text(entry.request, result, run, console_));
  }
  return is_fine(entry.place, result, run);
}

bool Batch::is_fine(const Place& place, const Result& result, const RunReport* run) {
  const std::vector<std::string> strict = strict_failures(result.warnings, context_.policy);
  std::vector<std::string> findings = strict;
  if (!result.accepted()) findings.push_back(fmt::format("rejected: {}", result.reason.text()));
  if (run != nullptr) std::ranges::copy(run->failures, std::back_inserter(findings));
  // Bare values do not say what went wrong, and a warning does not say that it is a failure.
  for (const std::string& finding : has_bare_rows_ ? findings : strict) complain(message_prefix(place) + finding);
  if (has_bare_rows_ && findings.empty() && run != nullptr && run->compared_only_zeros()) {
    complain(message_prefix(place) +
             "an output should hold only zeros or non-finite values, so this pass proves little");
  }
  return findings.empty();
}

void Batch::print_text(std::string_view text) {
  if (reported_++ > 0) console_.print("\n");
  console_.print(text);
}

void Batch::print_row(const json::Value& result) {
  if (options_.json) return console_.print(json::to_line(result) + '\n');
  const auto cell_of = [&](const std::string& key) {
    const json::Value* value = result.find_path(key);
    return value != nullptr ? json::to_bare_text(*value) : "";
  };
  console_.print(join(options_.get, "\t", cell_of) + '\n');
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
  if ((options_.json || has_bare_rows_) && !place.file.empty()) {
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
