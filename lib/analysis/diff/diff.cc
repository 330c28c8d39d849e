#include "lib/analysis/diff/diff.h"

#include <algorithm>

#include "lib/analysis/diff/differences.h"
#include "lib/analysis/diff/run_comparison.h"
#include "lib/analysis/explain.h"
#include "lib/analysis/sweep/point_summary.h"
#include "lib/base/numbers.h"
#include "lib/formats/results/expectation.h"
#include "lib/formats/results/result_json.h"

namespace tilecalc {
namespace {

constexpr size_t kMostRuns = 6;

std::shared_ptr<const ChangedCase> changed_case(const TiledPoint& first, const TiledPoint& second,
                                                std::vector<Difference> further) {
  ChangedCase changed{.request = second.request,
                      .point = second.space.text_of(second.point),
                      .differences = differences_between(first.request, first.result, second.request, second.result)};
  std::ranges::move(further, std::back_inserter(changed.differences));
  for (const auto& [hazard, message] : second.result.warnings) {
    changed.warnings.push_back({.hazard = hazard, .message = Message::of_text(message.text())});
  }
  if (second.run && !second.run->passed()) changed.run_failure = second.run->failures.front();
  return std::make_shared<const ChangedCase>(std::move(changed));
}

/// Estimates that lie within the model's noise of each other are no change.
void compare_estimates(TiledPoint& first, TiledPoint& second, std::vector<ChangeKind>& kinds,
                       std::vector<Difference>& differences) {
  const auto time_of = [](TiledPoint& side) {
    const Estimate* estimate = side.estimate();
    return estimate != nullptr ? estimate->microseconds : std::nullopt;
  };
  const std::optional<double> before = time_of(first);
  const std::optional<double> after = time_of(second);
  if (!before || !after || std::max(*before, *after) <= std::min(*before, *after) * (1 + kEstimateNoise)) return;
  kinds.push_back({.type = after > before ? ChangeKind::Type::kSlower : ChangeKind::Type::kFaster});
  differences.push_back({"explain.estimate.microseconds", time_json(*before), time_json(*after)});
}

/// The message names the side, since the same case has been read once already.
Space second_space(const CaseText& text, CaseReader& reader, const DiffOptions& options) {
  try {
    Space space(text, reader, options.axes);
    require_sweepable(space, options.max_points, options.run.has_value());
    return space;
  } catch (const Error& error) {
    fail("on the second side: {}", error.what());
  }
}

}  // namespace

/// What a thread produces for one point.
struct Diff::Output {
  std::vector<ChangeKind> kinds;
  int64_t size = 0;
  bool is_rejected = false;
  bool is_unanswered = false;
  bool is_too_large = false;
  std::string row;
  std::shared_ptr<const ChangedCase> changed;  // only where it is at hand, or would be slow to get again
};

/// The points of one case that have one kind of change.
struct Diff::Found {
  int64_t points = 0;
  int64_t smallest_size = 0;
  int64_t smallest_ordinal = 0;
  std::shared_ptr<const ChangedCase> changed{};
  std::vector<Range> runs{};  // of consecutive ordinals: the first few, and one more to show that there are others

  void add(int64_t ordinal, const Output& output) {
    if (points++ == 0 || output.size < smallest_size) {
      smallest_size = output.size;
      smallest_ordinal = ordinal;
      changed = output.changed;
    }
    if (!runs.empty() && runs.back().end() == ordinal) {
      ++runs.back().size;
    } else if (runs.size() <= kMostRuns) {
      runs.push_back({.begin = ordinal, .size = 1});
    }
  }
};

class Diff::SweepOfCase {
 public:
  SweepOfCase(Diff& diff, const Space& first, const Space& second)
      : diff_(diff),
        first_(Stream::of(first, diff.options_.shard, diff.earlier_points_)),
        second_{.space = second, .first = first_.first, .step = first_.step} {}

  void run() {
    Threads one_thread = diff_.threads_.only_caller();
    const bool keeps_state = first_.space.specimen().op->keeps_state || second_.space.specimen().op->keeps_state;
    Threads& threads = keeps_state ? one_thread : diff_.threads_;
    outputs_.resize(first_.slots(threads, diff_.options_.run.has_value()));
    first_.for_each_round(
        threads, std::ssize(outputs_),
        [&](Range positions, int64_t slot, int64_t& done) { produce(positions, slot, done); },
        [&](Range slots) { consume(std::span(outputs_).subspan(slots.begin, slots.size)); });
  }

  /// Adds what has been found to the groups of all the cases.
  void merge() {
    for (const auto& [kind, found] : found_) {
      ChangeGroup& group = diff_.groups_[{kind, second_.space.specimen().op->name}];
      group.points += found.points;
      if (group.smallest && group.smallest_size <= found.smallest_size) continue;
      group.smallest_size = found.smallest_size;
      group.smallest = found.changed ? found.changed : changed_at(found.smallest_ordinal);
      group.values = values_text(found.runs);
    }
  }

 private:
  void produce(Range positions, int64_t slot, int64_t& done) {
    PointWalker first(first_, positions);
    PointWalker second(second_, positions);
    ChangeFinder finder;
    for (; done < positions.size && !diff_.threads_.must_stop(); ++done) {
      TiledPoint& before = first.next();
      before.tile_case();
      TiledPoint& after = second.next();
      after.tile_case();
      compare(before, after, finder, outputs_[slot + done]);
    }
  }

  void compare(TiledPoint& first, TiledPoint& second, ChangeFinder& finder, Output& output) const {
    output.kinds.clear();
    output.changed.reset();
    output.row.clear();
    output.is_unanswered = first.result.is_unanswered && second.result.is_unanswered;
    output.is_rejected = !output.is_unanswered && !first.result.accepted() && !second.result.accepted();
    finder.add_kinds(first.result, second.result, output.kinds);
    std::vector<Difference> further;
    const bool runs = diff_.options_.run && first.result.accepted() && second.result.accepted();
    output.is_too_large = runs && !try_runs(first, second, output.kinds, further);
    if (diff_.options_.estimates) compare_estimates(first, second, output.kinds, further);
    if (output.kinds.empty()) return;
    output.size = input_elements(second.request);
    const auto& make_row = diff_.listener_.make_row;
    const auto has_failed = [](const TiledPoint& side) { return host_failure_among(side.result.warnings) != nullptr; };
    if (!make_row && !runs && further.empty() && !has_failed(first) && !has_failed(second)) return;
    output.changed = changed_case(first, second, std::move(further));
    if (!make_row) return;
    const std::span keys = diff_.listener_.shown_keys;
    json::Value row = second.row();
    if (pins_explanation(keys)) add_explanation(row, second.request, second.result, timing_for(keys));
    row.add("differences", differences_json(output.changed->differences));
    output.row = make_row(row);
    output.changed.reset();
  }

  /// Returns false if the case is too large to be run.
  bool try_runs(TiledPoint& first, TiledPoint& second, std::vector<ChangeKind>& kinds,
                std::vector<Difference>& differences) const {
    try {
      compare_runs(first, second, diff_.options_.run.value_or(RunOptions()), diff_.threads_, kinds, differences);
      return true;
    } catch (const TooLarge&) {
      return false;
    } catch (const Error& error) {
      second.fail_here(error);
    }
  }

  void consume(std::span<const Output> outputs) {
    for (const Output& output : outputs) {
      const int64_t ordinal = first_.ordinal_of(done_++);
      ++diff_.points_;
      diff_.rejected_ += output.is_rejected ? 1 : 0;
      diff_.unanswered_ += output.is_unanswered ? 1 : 0;
      diff_.too_large_ += output.is_too_large ? 1 : 0;
      diff_.differing_ += output.kinds.empty() ? 0 : 1;
      if (!output.row.empty()) {
        diff_.listener_.take_rows(output.row);
        continue;
      }
      for (const ChangeKind& kind : output.kinds) {
        auto known = std::ranges::find(found_, kind, &std::pair<ChangeKind, Found>::first);
        if (known == found_.end()) known = found_.emplace(known, kind, Found());
        known->second.add(ordinal, output);
      }
    }
    diff_.listener_.round_done(done_, first_.size());
  }

  std::shared_ptr<const ChangedCase> changed_at(int64_t ordinal) const {
    TiledPoint first{.space = first_.space};
    TiledPoint second{.space = second_.space};
    for (TiledPoint* side : {&first, &second}) {
      side->space.locate(ordinal, side->point);
      side->tile_case();
    }
    return changed_case(first, second, {});
  }

  std::string values_text(std::span<const Range> runs) const {
    const std::vector<size_t> moving = second_.space.moving_axes();
    if (moving.size() != 1 || first_.step > 1) return {};
    const Axis& axis = second_.space.axes()[moving.front()];
    if (!axis.is_continuous() || axis.has_gaps() || axis.code_at(0) > axis.code_at(1)) return {};
    const auto run_text = [&](Range run) {
      const std::string begin = axis.text_of(axis.code_at(run.begin));
      return run.size == 1 ? begin : fmt::format("{}..{}", begin, axis.code_at(run.end() - 1));
    };
    return fmt::format("{}={}{}", axis.name(), join(runs.first(std::min(runs.size(), kMostRuns)), ",", run_text),
                       runs.size() > kMostRuns ? ",..." : "");
  }

  Diff& diff_;
  Stream first_;
  Stream second_;
  std::vector<Output> outputs_;
  std::vector<std::pair<ChangeKind, Found>> found_;  // a case has few kinds, so a search is quicker than a map
  int64_t done_ = 0;
};

void Diff::compare(const CaseText& text, CaseReader& first, CaseReader& second) {
  const Space before(text, first, options_.axes);
  require_sweepable(before, options_.max_points, options_.run.has_value());
  const Space after = second_space(text, second, options_);
  if (after.size() != before.size()) fail("the two sides read the values of an axis differently");
  SweepOfCase sweep(*this, before, after);
  earlier_points_ = saturating_add(earlier_points_, before.size());
  try {
    sweep.run();
  } catch (const Error&) {
    sweep.merge();  // the points before the error have been counted
    throw;
  }
  sweep.merge();
}

}  // namespace tilecalc
