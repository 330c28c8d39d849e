#include "lib/analysis/assertions.h"

#include <algorithm>

#include "lib/analysis/bits.h"
#include "lib/formats/results/expectation.h"

namespace tilecalc {

Assertions::Assertions(std::span<const Predicate> common, const json::Node& object, PredicateReader& reader, bool runs)
    : common_(common) {
  const std::optional<json::Node> list = object.find("assert");
  if (!list) return;
  if (!list->value().is<json::Array>()) list->fail_expecting("a list of expressions in quotes");
  if (common.size() + list->array().size() > kMost) list->fail(fmt::format("a case has at most {} assertions", kMost));
  for (const json::Value& item : list->array()) {
    const std::string& text = list->at(item).string();
    try {
      own_.push_back(reader.read(text));
    } catch (const Error& error) {
      list->at(item).fail(fmt::format("{}: {}", in_quotes(text), error.what()));
    }
  }
  has_left_out_run_ = !runs && std::erase_if(own_, std::mem_fn(&Predicate::reads_run)) > 0;
}

bool Assertions::reads_explanation() const {
  return std::ranges::any_of(own_, [](const Predicate& each) { return pins_explanation(each.keys()); });
}

AssertionOutcome Assertions::test(const ResultView& view) const {
  AssertionOutcome outcome;
  for (size_t index = 0; index < size() && view.result.accepted(); ++index) {
    try {
      const std::optional<bool> holds = (*this)[index].holds(view);
      uint64_t& decided = holds == true ? outcome.held : outcome.failed;
      (holds.has_value() ? decided : outcome.undecided) |= uint64_t{1} << index;
    } catch (const Error& error) {
      fail("the assertion {}: {}", in_quotes((*this)[index].text()), error.what());
    }
  }
  return outcome;
}

FailedAssertion Assertions::failure(size_t index, const ResultView& view) const {
  const Predicate& assertion = (*this)[index];
  const std::string cause = assertion.holds(view).has_value()
                                ? fmt::format("is false: {}", assertion.values_text(view))
                                : fmt::format("cannot be checked: the result has no {}", assertion.absent_name(view));
  return {.expression = assertion.text(),
          .message = fmt::format("the assertion '{}' {}", printable(assertion.text()), cause)};
}

void AssertionCounts::add(const AssertionOutcome& outcome) {
  for_each_bit(outcome.held | outcome.failed | outcome.undecided, [&](size_t index) {
    if (counts_.size() <= index) counts_.resize(index + 1);
    ++((outcome.undecided >> index) % 2 != 0 ? counts_[index].undecided : counts_[index].decided);
  });
}

void add_failures(json::Value& row, const std::vector<FailedAssertion>& failures) {
  if (failures.empty()) return;
  json::Array list;
  for (const auto& [expression, message] : failures) {
    list.emplace_back(json::Object{{"expression", printable(expression)}, {"message", message}});
  }
  row.add("failed_assertions", std::move(list));
}

}  // namespace tilecalc
