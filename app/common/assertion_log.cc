#include "app/common/assertion_log.h"

namespace tilecalc::app {

std::vector<FailedAssertion> AssertionLog::test(const Assertions& assertions, const ResultView& view,
                                                bool* has_decided) {
  const AssertionOutcome outcome = assertions.test(view);
  if (has_decided != nullptr) *has_decided = (outcome.held | outcome.failed) != 0;
  std::vector<FailedAssertion> failures;
  for (size_t index = 0; index < assertions.size() && view.result.accepted(); ++index) {
    const bool is_undecided = (outcome.undecided >> index) % 2 != 0;
    if (!assertions.is_own(index)) {
      add(index, {.decided = is_undecided ? 0 : 1, .undecided = is_undecided ? 1 : 0},
          is_undecided ? assertions[index].absent_name(view) : "");
    }
    if ((outcome.failed >> index) % 2 != 0 || (is_undecided && assertions.is_own(index))) {
      failures.push_back(assertions.failure(index, view));
    }
  }
  return failures;
}

void AssertionLog::add(size_t index, AssertionCounts::Count count, std::string_view absent_name) {
  Entry& entry = entries_.at(index);
  entry.count.decided += count.decided;
  entry.count.undecided += count.undecided;
  if (entry.absent_name.empty()) entry.absent_name = absent_name;
}

bool AssertionLog::finish(std::string_view noun, bool is_shard, Console& console) const {
  bool is_fine = true;
  for (size_t index = 0; index < entries_.size(); ++index) {
    const auto& [count, absent_name] = entries_[index];
    if (count.undecided == 0) continue;
    console.complain(undecided_text(common_[index], count, noun, absent_name));
    is_fine = is_fine && (count.decided > 0 || is_shard);
  }
  if (left_out_ > 0) {
    console.complain(
        fmt::format("an assertion on the run is not checked in {}, since nothing is run", count_of(left_out_, "case")));
  }
  return is_fine;
}

std::string undecided_text(const Predicate& assertion, AssertionCounts::Count count, std::string_view noun,
                           std::string_view absent_name) {
  if (count.decided == 0) {
    return fmt::format("the assertion '{}' is checked nowhere: no result has {}", printable(assertion.text()),
                       absent_name);
  }
  return fmt::format("the assertion '{}' passes over {}, where the result has no {}", printable(assertion.text()),
                     count_of(count.undecided, noun), absent_name);
}

}  // namespace tilecalc::app
