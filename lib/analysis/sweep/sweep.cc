#include "lib/analysis/sweep/sweep.h"

#include "lib/analysis/bits.h"

namespace tilecalc {
namespace {

Assertions assertions_of(const CaseText& text, const CaseReader& reader, const SweepOptions& options) {
  reader.operator_of(text.object);  // which builds the operator, so that its keys are known
  PredicateReader predicates(reader.operators(), names_of(options.axes));
  return {options.assertions, text.object, predicates, options.run.has_value()};
}

Space checked(Space space, const SweepOptions& options, const Assertions& assertions) {
  require_sweepable(space, options.max_points, options.run.has_value());
  if (assertions.reads_explanation()) space.want_log();
  return space;
}

}  // namespace

Sweep::Sweep(const CaseText& text, CaseReader& reader, const SweepOptions& options, int64_t earlier_points,
             Threads& threads)
    : options_(options),
      threads_(threads),
      assertions_(assertions_of(text, reader, options)),
      space_(checked(Space(text, reader, options.axes), options, assertions_)),
      filter_(options.conditions, space_),
      evaluator_(filter_, options.run, threads),
      stream_(Stream::of(space_, options.shard, earlier_points)) {
  if (options.estimates) overview_.cliffs.emplace(space_);
}

void Sweep::find_intervals(size_t axis, IntervalFinder::Report report) {
  const auto summary_at = [this](const Point& point) {
    TiledPoint tiled{.space = space_, .point = point};
    PointSummary summary;
    evaluator_.tile_and_filter(tiled, summary);
    overview_.tally.offer(summary);
    return summary;
  };
  overview_.intervals.emplace(space_, axis, summary_at, std::move(report));
}

int64_t Sweep::run(const Listener& listener) {
  SmallestOfKeys smallest(space_);
  int64_t done = 0;
  Threads one_thread = threads_.only_caller();
  Threads& threads = space_.specimen().op->keeps_state ? one_thread : threads_;
  std::vector<PointOutput> outputs(stream_.slots(threads, evaluator_.runs()));
  const auto produce_all = [&](Range positions, int64_t slot, int64_t& made) {
    for (PointWalker points(stream_, positions); made < positions.size && !threads.must_stop(); ++made) {
      produce(stream_.ordinal_of(positions.begin + made), points.next(), listener.make_row, outputs[slot + made]);
    }
  };
  const auto consume = [&](Range slots) {
    for (const PointOutput& output : std::span(outputs).subspan(slots.begin, slots.size)) {
      for (const PointSummary& summary : output.between) {
        smallest.offer(summary, true);
        overview_.tally.offer(summary);
      }
      if (options_.cover) smallest.offer(output.summary, output.has_own_row);
      overview_.add(stream_.ordinal_of(done++), output.summary);
      if (!output.rows.empty()) listener.take_rows(output.rows);
    }
    listener.round_done(done);
  };
  try {
    stream_.for_each_round(threads, std::ssize(outputs), produce_all, consume);
    for (const Point& point : smallest.unprinted()) {
      TiledPoint tiled{.space = space_, .point = point};
      PointSummary summary;
      listener.take_rows(row_at(tiled, listener.make_row, summary));
    }
  } catch (const Interrupted&) {
    listener.round_done(done);  // Ctrl-C stopped a run outside the stream; the earlier points still count
  }
  if (overview_.intervals) overview_.intervals->close();
  return done;
}

void Sweep::produce(int64_t ordinal, TiledPoint& tiled, const MakeRow& make_row, PointOutput& output) const {
  std::string().swap(output.rows);  // frees it, or every slot would grow to hold the longest row
  output.between.clear();
  NearbyBoundaries nearby{.is_at_boundary = true};
  if (options_.cover) {
    Evaluator::tile_only(tiled, output.summary);
    nearby = find_boundaries_near(ordinal, output.summary, tiled);
    for (const Point& point : nearby.between) {
      tiled.point = point;
      output.rows += row_at(tiled, make_row, output.between.emplace_back());
    }
    tiled.point = output.summary.point;
  }
  evaluator_.evaluate(tiled, output.summary);
  if (const Estimate* estimate = options_.estimates && output.summary.kept ? tiled.estimate() : nullptr) {
    output.summary.estimate = estimate->microseconds;
    output.summary.is_estimate_checked = estimate->is_checked();
  }
  output.has_own_row = output.summary.kept && nearby.is_at_boundary && make_row;
  const std::vector<FailedAssertion> failures = test_assertions(tiled, output.has_own_row, output.summary);
  if (output.has_own_row) output.rows += make_row(tiled, failures);
}

/// Evaluates a point that the axes need not have, so the assertions say nothing about it. It returns the point's row,
/// or nothing if the filter drops the point.
std::string Sweep::row_at(TiledPoint& tiled, const MakeRow& make_row, PointSummary& summary) const {
  evaluator_.evaluate(tiled, summary);
  return summary.kept && make_row ? make_row(tiled, {}) : "";
}

/// Returns the false assertions if it `describes` them, which costs more than the test.
std::vector<FailedAssertion> Sweep::test_assertions(const TiledPoint& tiled, bool describes,
                                                    PointSummary& summary) const {
  std::vector<FailedAssertion> failures;
  if (assertions_.size() == 0 || !summary.kept) return failures;
  const ResultView view = tiled.view();
  try {
    summary.assertions = assertions_.test(view);
  } catch (const Error& error) {
    tiled.fail_here(error);
  }
  if (!describes && !tiled.run) return failures;
  for_each_bit(summary.assertions.failed, [&](size_t index) {
    failures.push_back(assertions_.failure(index, view));
    if (!tiled.run) return;
    summary.false_values.resize(index + 1);
    summary.false_values[index] = assertions_[index].values_text(view);
  });
  return failures;
}

}  // namespace tilecalc
