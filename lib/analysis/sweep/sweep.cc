#include "lib/analysis/sweep/sweep.h"

namespace tilecalc {
namespace {

/// Throws for what is wrong with every point, so that the error comes before anything is printed. Returns `space`.
Space checked(Space space, const SweepOptions& options) {
  if (options.run) space.specimen().op->require_kernel();
  if (space.size() > options.max_points || space.size() == INT64_MAX) {
    fail("the sweep has {}{} points, which is above the limit of {}; --max-points raises it",
         space.size() == INT64_MAX ? "at least " : "", space.size(), options.max_points);
  }
  TiledPoint first{.space = space};
  space.locate(0, first.point);
  space.fill(first.point, first.request);
  return space;
}

}  // namespace

Sweep::Sweep(const CaseText& text, CaseReader& reader, const SweepOptions& options, int64_t earlier_points,
             Threads& threads)
    : options_(options),
      threads_(threads),
      space_(checked(Space(text, reader, options.axes), options)),
      filter_(options.conditions, space_),
      evaluator_(filter_, options.run, threads),
      stream_(Stream::of(space_, options.shard, earlier_points)) {}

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
  const auto consume = [&](std::span<const PointOutput> outputs) {
    for (const PointOutput& output : outputs) {
      for (const PointSummary& summary : output.between) {
        smallest.offer(summary, true);
        overview_.tally.offer(summary);
      }
      if (options_.cover) smallest.offer(output.summary, output.has_own_row);
      overview_.add(stream_.first + (done++ * stream_.step), output.summary);
      if (!output.rows.empty()) listener.take_rows(output.rows);
    }
    listener.round_done(done);
  };
  try {
    Threads one_thread = threads_.only_caller();
    stream_.for_each_round(
        space_.specimen().op->keeps_state ? one_thread : threads_, evaluator_.runs(),
        [&](int64_t ordinal, TiledPoint& tiled, PointOutput& output) {
          produce(ordinal, tiled, listener.make_row, output);
        },
        consume);
    for (const Point& point : smallest.unprinted()) {
      TiledPoint tiled{.space = space_, .point = point};
      PointSummary summary;
      listener.take_rows(evaluate(tiled, listener.make_row, summary));
    }
  } catch (const Interrupted&) {
    listener.round_done(done);  // Ctrl-C stopped a run outside the stream; the earlier points still count
  }
  if (overview_.intervals) overview_.intervals->close();
  return done;
}

void Sweep::produce(int64_t ordinal, TiledPoint& tiled, const MakeRow& make_row, PointOutput& output) const {
  static const MakeRow no_row;
  NearbyBoundaries nearby{.is_at_boundary = true};
  if (options_.cover) {
    Evaluator::tile_only(tiled, output.summary);
    nearby = find_boundaries_near(ordinal, output.summary, tiled);
    for (const Point& point : nearby.between) {
      tiled.point = point;
      output.rows += evaluate(tiled, make_row, output.between.emplace_back());
    }
    tiled.point = output.summary.point;
  }
  const std::string own_row = evaluate(tiled, nearby.is_at_boundary ? make_row : no_row, output.summary);
  output.has_own_row = !own_row.empty();
  output.rows += own_row;
}

/// Returns the point's row, or nothing if the filter drops the point or `make_row` is null.
std::string Sweep::evaluate(TiledPoint& tiled, const MakeRow& make_row, PointSummary& summary) const {
  evaluator_.evaluate(tiled, summary);
  return summary.kept && make_row ? make_row(tiled) : "";
}

}  // namespace tilecalc
