#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lib/analysis/diff/change.h"
#include "lib/analysis/sweep/stream.h"
#include "lib/formats/results/expectation.h"

namespace tilecalc {

struct DiffOptions {
  std::vector<AxisText> axes;
  int64_t max_points = kDefaultMaxPoints;
  Shard shard;                    // of the points
  std::optional<RunOptions> run;  // present if both sides are executed too
  bool estimates = false;
};

/// A point at which the two sides differ, as a person is shown it.
struct ChangedCase {
  Case request;       // of the second side
  std::string point;  // as in "N=1 C=2"; empty if there are no axes
  std::vector<Difference> differences;
  Warnings warnings{};        // of the second side, each with a message that outlives the point
  std::string run_failure{};  // likewise
};

/// All the points of one operator that have one kind of change.
struct ChangeGroup {
  int64_t points = 0;
  int64_t smallest_size = 0;  // elements of the inputs
  std::shared_ptr<const ChangedCase> smallest{};
  std::string values{};  // as in "N=3..5,9", if the smallest case's sweep has one axis
};

/// Tiles each point of some cases on two sides, and gathers how they differ. It keeps nothing for each point.
class Diff {
 public:
  using Groups = std::map<std::pair<ChangeKind, std::string_view>, ChangeGroup>;  // by kind and operator

  struct Listener {
    /// Makes the line for a point that differs, from the second side's row with `differences`. Any thread may call it.
    /// It is null if no rows are wanted.
    std::function<std::string(const json::Value&)> make_row;
    std::function<void(const std::string&)> take_rows;  // in the order of the points
    std::span<const std::string> shown_keys;            // those of `explain` are in a row only if they are among these
    std::function<void(int64_t done, int64_t points)> round_done;
  };

  Diff(const DiffOptions& options, Threads& threads, Listener listener)
      : options_(options), threads_(threads), listener_(std::move(listener)) {}

  /// Each side reads the case for itself.
  void compare(const CaseText& text, CaseReader& first, CaseReader& second);

  const Groups& groups() const { return groups_; }
  int64_t points() const { return points_; }
  int64_t differing() const { return differing_; }
  int64_t rejected() const { return rejected_; }      // by both sides
  int64_t unanswered() const { return unanswered_; }  // neither side has the code for these, so nothing is compared
  int64_t too_large() const { return too_large_; }    // these were not run

 private:
  struct Output;
  struct Found;
  class SweepOfCase;

  const DiffOptions& options_;
  Threads& threads_;
  Listener listener_;
  Groups groups_;
  int64_t earlier_points_ = 0;  // in all shards
  int64_t points_ = 0;
  int64_t differing_ = 0;
  int64_t rejected_ = 0;
  int64_t unanswered_ = 0;
  int64_t too_large_ = 0;
};

}  // namespace tilecalc
