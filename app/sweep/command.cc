#include <algorithm>

#include "app/commands.h"
#include "app/common/batch.h"
#include "app/common/interruption.h"
#include "app/sweep/overview.h"
#include "app/sweep/page.h"
#include "app/sweep/rows.h"
#include "lib/analysis/sweep/cover.h"
#include "lib/analysis/sweep/stream.h"
#include "lib/base/numbers.h"

namespace tilecalc::app {
namespace {

/// Shards take points, so each of them needs every case. And CSV and cases have no row for one that is unreadable.
CaseOptions options_of_batch(CaseOptions options, const SweepOptions& sweep) {
  options.shard = {};
  if (sweep.csv) options.get.clear();
  if (sweep.prints_cases()) options.json = false;
  return options;
}

std::vector<Variable> variables_of(const std::vector<AxisText>& axes) {
  std::vector<Variable> variables;
  variables.reserve(axes.size());
  for (const auto& [name, values] : axes) {
    variables.push_back({.name = name, .first_value = trim(split(values, ",").front())});
  }
  return variables;
}

/// Makes the rows of the points: of all, or under `--cover` of those at a boundary.
class Producer {
 public:
  Producer(const Evaluator& evaluator, const RowFormat& format, bool covers)
      : evaluator_(evaluator), format_(format), covers_(covers) {}

  void operator()(int64_t ordinal, TiledPoint& tiled, PointOutput& output) const {
    Surroundings around{.is_at_boundary = true};
    if (covers_) {
      Evaluator::glance(tiled, output.summary);
      around = look_around(ordinal, output.summary, tiled);
      for (const Point& point : around.between) {
        tiled.point = point;
        output.rows += probe(tiled, output.between.emplace_back(), true);
      }
      tiled.point = output.summary.point;
    }
    const std::string own = probe(tiled, output.summary, around.is_at_boundary);
    output.has_own_row = !own.empty();
    output.rows += own;
  }

  /// Returns the point's row, if it is wanted and kept.
  std::string probe(TiledPoint& tiled, PointSummary& summary, bool wants_row) const {
    evaluator_.probe(tiled, summary);
    return wants_row && summary.kept && format_.row ? format_.row(tiled) : "";
  }

 private:
  const Evaluator& evaluator_;
  const RowFormat& format_;
  bool covers_;
};

class Sweeper {
 public:
  Sweeper(const CaseOptions& options, const SweepOptions& sweep, const std::optional<RunOptions>& run_options,
          Console& console)
      : options_(options),
        sweep_(sweep),
        run_options_(run_options),
        console_(console),
        batch_options_(options_of_batch(options, sweep)),
        batch_(batch_options_, console),
        threads_(options.threads, Interruption::requested) {
    if (!sweep.html_path.empty()) page_.emplace(sweep.html_path, sweep_script());
  }

  ExitCode sweep_all() {
    const Interruption interruption;
    ExitCode code = ExitCode::kFine;
    try {
      code = batch_.for_each_text(variables_of(sweep_.axes), [&](const CaseText& text) { return sweep(text); });
    } catch (const Interrupted&) {
      code = ExitCode::kInterrupted;
    }
    if (page_) page_->write();
    return code;
  }

 private:
  bool sweep(const CaseText& text) {
    const Space space(text, batch_.reader(), sweep_.axes);
    if (run_options_) require_kernel(*space.specimen().op);
    require_sweepable(space);
    const Evaluator evaluator(Filter(sweep_.conditions, space), run_options_, threads_);
    const RowFormat format = row_format(options_, sweep_, space, evaluator.runs());
    const bool is_first = earlier_points_ == 0;
    const Stream stream = Stream::of(space, options_.shard, earlier_points_);
    earlier_points_ = saturating_add(earlier_points_, space.size());

    if (is_first) console_.print(format.header);
    if (!is_first && !format.row) console_.print("\n");
    Overview overview(space, evaluator, sweep_title(space, sweep_.axes), format.row ? nullptr : &console_,
                      page_ ? &*page_ : nullptr);
    const int64_t done = flow(stream, Producer(evaluator, format, sweep_.cover), overview);

    const std::vector<std::string> notes = notes_on(stream, done, overview.tally());
    overview.finish(notes, run_options_ ? &*run_options_ : nullptr);
    if (format.row) {
      for (const std::string& note : notes) console_.complain(message_prefix(text.place) + note);
    }
    const bool is_fine = judge(overview.tally(), space, text.place, static_cast<bool>(format.row));
    if (Interruption::requested()) throw Interrupted();
    return is_fine;
  }

  void require_sweepable(const Space& space) const {
    if (space.size() > sweep_.max_points || space.size() == INT64_MAX) {
      fail("the sweep has {}{} points, which is above the limit of {}; --max-points raises it",
           space.size() == INT64_MAX ? "at least " : "", space.size(), sweep_.max_points);
    }
    // What is wrong with every point is reported before anything is printed.
    TiledPoint first{.space = space};
    space.locate(0, first.point);
    space.specimen().op->plugin != nullptr ? space.fill(first.point, first.request) : first.arrive();
  }

  /// Returns how many points were done.
  int64_t flow(const Stream& stream, const Producer& producer, Overview& overview) {
    SmallestOfKeys smallest;
    int64_t done = 0;
    const auto consume = [&](std::span<const PointOutput> outputs) {
      for (const PointOutput& output : outputs) {
        for (const PointSummary& summary : output.between) {
          smallest.offer(summary, true);
          overview.add_between(summary);
        }
        if (sweep_.cover) smallest.offer(output.summary, output.has_own_row);
        overview.add(stream.first + (done++ * stream.step), output.summary);
        if (!output.rows.empty()) console_.print(output.rows);
      }
      console_.flush();
      batch_.progress().at_point(done, stream.size());
    };
    batch_.progress().at_point(0, stream.size());
    try {
      // A plugin's code takes its cases in order.
      Threads one_thread(1, Interruption::requested);
      stream.flow(stream.space.specimen().op->plugin != nullptr ? one_thread : threads_, run_options_.has_value(),
                  producer, consume);
      for (const Point& point : smallest.unprinted()) {
        TiledPoint tiled{.space = stream.space, .point = point};
        PointSummary summary;
        console_.print(producer.probe(tiled, summary, true));
      }
    } catch (const Interrupted&) {
      console_.flush();  // a run outside the stream was stopped, and what came before it stands
    }
    batch_.progress().waiting();
    return done;
  }

  std::vector<std::string> notes_on(const Stream& stream, int64_t done, const Tally& tally) const {
    const bool is_text = !options_.prints_rows() && !sweep_.csv && !sweep_.prints_cases();
    std::vector<std::string> notes;
    if (done < stream.size()) notes.push_back(fmt::format("Interrupted after {} of {} points.", done, stream.size()));
    if (is_text && stream.step > 1) {
      notes.push_back(fmt::format("Shard {}/{} has {}.", options_.shard.index, options_.shard.count,
                                  count_of(stream.size(), "point")));
    }
    if (!sweep_.conditions.empty() && (is_text || tally.all().points == 0)) {
      notes.push_back(fmt::format("--where keeps {} of {}.", tally.all().points, count_of(done, "point")));
    }
    const int64_t failed = tally.in_state(RunState::kFailed);
    const int64_t too_large = tally.in_state(RunState::kTooLarge);
    if (run_options_ && (is_text || failed > 0 || too_large > 0)) {
      notes.push_back(
          fmt::format("Runs: {} passed, {} failed{}.", tally.in_state(RunState::kPassed), failed,
                      too_large > 0 ? fmt::format(", {} not run, being larger than --max-memory", too_large) : ""));
    }
    return notes;
  }

  /// Returns whether there is no finding.
  bool judge(const Tally& tally, const Space& space, const Place& place, bool prints_rows) {
    bool is_fine = tally.failed_runs().empty();
    for (const auto& [kind, entry] : tally.host_failures()) {
      if (options_.allows(kind.first)) continue;
      const Finding finding = host_failure_finding(kind.first, *entry, space);
      if (prints_rows) {
        console_.complain(fmt::format("{}{}: {}", message_prefix(place), finding.title, finding.message));
      }
      is_fine = false;
    }
    for (const auto& [kind, entry] : tally.warnings()) {
      if (!options_.fails_strict(kind.first) || entry->points == 0) continue;
      console_.complain(fmt::format("{}{} in {} fails --strict at {}", message_prefix(place), kind.first, kind.second,
                                    count_of(entry->points, "point")));
      is_fine = false;
    }
    return is_fine;
  }

  const CaseOptions& options_;
  const SweepOptions& sweep_;
  const std::optional<RunOptions>& run_options_;
  Console& console_;
  CaseOptions batch_options_;
  Batch batch_;
  Threads threads_;
  std::optional<Page> page_;
  int64_t earlier_points_ = 0;
};

}  // namespace

ExitCode sweep_command(const CaseOptions& options, const SweepOptions& sweep,
                       const std::optional<RunOptions>& run_options, Console& console) {
  if (sweep.axes.empty()) fail("nothing varies: add --vary NAME=VALUES, as in `sweep Round x=N --vary N=1..100000`");
  if (!sweep.pinned.empty() && !sweep.prints_cases()) fail("--pin needs --cases or --cover");
  const auto require_run = [&](std::string_view flag, const std::string& key) {
    if (!run_options && split(key, ".").front() == "run") fail("{} {} needs --run", flag, key);
  };
  for (const std::string& key : sweep.pinned) require_run("--pin", key);
  for (const Condition& condition : sweep.conditions) require_run("--where", condition.key);
  return Sweeper(options, sweep, run_options, console).sweep_all();
}

}  // namespace tilecalc::app
