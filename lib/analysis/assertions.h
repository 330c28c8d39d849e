#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "lib/analysis/predicate.h"

namespace tilecalc {

/// What the assertions of a case say of one result. Each set has a bit for each assertion.
struct AssertionOutcome {
  uint64_t held = 0;
  uint64_t failed = 0;
  uint64_t undecided = 0;  // the result lacks a key on which the answer depends
};

struct FailedAssertion {
  std::string expression;
  std::string message;  // a whole sentence, with the expression in it
};

/// The assertions that apply to one case: those of the command line, and then its own.
class Assertions {
 public:
  static constexpr size_t kMost = 64;

  /// `object` is the case's JSON. Its own assertions on a run are left out unless the command `runs`.
  Assertions(std::span<const Predicate> common, const json::Node& object, PredicateReader& reader, bool runs);

  size_t size() const { return common_.size() + own_.size(); }
  bool is_own(size_t index) const { return index >= common_.size(); }
  const Predicate& operator[](size_t index) const {
    return is_own(index) ? own_[index - common_.size()] : common_[index];
  }

  /// Looks only at the case's own assertions.
  bool reads_explanation() const;
  bool has_left_out_run() const { return has_left_out_run_; }

  /// A rejected case is passed over. An error in an expression names the assertion.
  AssertionOutcome test(const ResultView& view) const;

  /// Describes an assertion that is false or undecided for this result.
  FailedAssertion failure(size_t index, const ResultView& view) const;

 private:
  std::span<const Predicate> common_;
  std::vector<Predicate> own_;
  bool has_left_out_run_ = false;
};

/// Counts the results that each assertion has met, so that one which was never decided does not pass for true.
class AssertionCounts {
 public:
  struct Count {
    int64_t decided = 0;
    int64_t undecided = 0;
  };

  void add(const AssertionOutcome& outcome);
  Count operator[](size_t index) const { return index < counts_.size() ? counts_[index] : Count(); }

 private:
  std::vector<Count> counts_;
};

/// Gives the JSON of a result the key `failed_assertions`, unless there are none.
void add_failures(json::Value& row, const std::vector<FailedAssertion>& failures);

}  // namespace tilecalc
