#pragma once

#include <string>
#include <vector>

#include "app/common/console.h"
#include "lib/analysis/assertions.h"

namespace tilecalc::app {

/// Follows the assertions of the command line through all the cases. A result that lacks a key is passed over, since
/// the assertion may be meant for another strategy or operator. This says so in the end.
class AssertionLog {
 public:
  explicit AssertionLog(const std::vector<Predicate>& common) : common_(common), entries_(common.size()) {}

  /// Tests one case, and returns its failures. One of the case's own assertions fails if it cannot be decided.
  /// `has_decided` may be null.
  std::vector<FailedAssertion> test(const Assertions& assertions, const ResultView& view, bool* has_decided);

  /// Adds the results of a sweep for one assertion of the command line.
  void add(size_t index, AssertionCounts::Count count, std::string_view absent_name);

  void note_left_out(const Assertions& assertions) { left_out_ += assertions.has_left_out_run() ? 1 : 0; }

  /// Tells of what was passed over, and returns false if an assertion was decided for no result at all. Another shard
  /// may have had the results that decide it.
  bool finish(std::string_view noun, bool is_shard, Console& console) const;

 private:
  struct Entry {
    AssertionCounts::Count count{};
    std::string absent_name{};
  };

  const std::vector<Predicate>& common_;
  std::vector<Entry> entries_;
  int64_t left_out_ = 0;
};

/// Returns a sentence such as "the assertion 'a > 0' is not checked at 3 points, where the result has no a".
std::string undecided_text(const Predicate& assertion, AssertionCounts::Count count, std::string_view noun,
                           std::string_view absent_name);

}  // namespace tilecalc::app
