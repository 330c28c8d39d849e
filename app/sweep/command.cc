#include <algorithm>

#include "app/common/batch.h"
#include "app/common/coverage.h"
#include "app/common/interruption.h"
#include "app/sweep/rows.h"
#include "app/sweep/summary.h"
#include "lib/base/numbers.h"
#include "lib/formats/results/expectation.h"

namespace tilecalc::app {
namespace {

struct Options {
  CaseOptions cases;
  SweepOptions sweep;
  RowOptions rows;
  ExecutionFlags execution;
  std::string html_path;  // empty if there is to be no page
};

/// KEY=VALUE has a name and then a single equals sign, which no expression has.
bool is_assignment(std::string_view text) {
  const size_t equals = text.find('=');
  return equals != std::string_view::npos && !text.substr(equals).starts_with("==") &&
         text.substr(0, equals).find_first_of("!<>()\"'") == std::string_view::npos;
}

Condition read_condition(std::string_view text, std::span<const AxisText> axes, const Catalogue& operators) {
  if (!is_assignment(text)) return {.expression = PredicateReader(operators, names_of(axes)).read(text)};
  const auto [key, value] = read_assignment(text, "KEY=VALUE, as in strategy=rar_full_load or warning=ub_overflow");
  if (key == Condition::kWarningKey || key == "warnings") {
    return {.key = std::string(Condition::kWarningKey), .value = std::string(value)};
  }
  if (key.find(',') != std::string_view::npos) fail("only one KEY is tested; repeat --where for another");
  const bool is_free_text = key == "name" || key == "reason" || key.ends_with("message") || key.starts_with("explain");
  if (!is_free_text && (value.find("&&") != std::string_view::npos || value.find("||") != std::string_view::npos)) {
    fail("KEY=VALUE tests one key; in an expression, write == and put a text in quotes");
  }
  std::vector<std::string> keys;
  read_result_keys(index_of(axes, key) ? fmt::format("point.{}", key) : std::string(key), operators, names_of(axes),
                   keys);
  return {.key = keys.front(), .value = std::string(value)};
}

void add_flags(Flags& flags, Context& context, Options& options) {
  using Text = Flags::Text;
  SweepOptions& sweep = options.sweep;
  add_axis_flags(flags, sweep.axes, sweep.max_points);
  add_case_flags(flags, kAnyCasesHelp, context, options.cases, &sweep.axes);
  flags
      .value("--where", "CONDITION",
             "Keep only the points that match, as in warning=ub_overflow or 'block_dim < 40'; repeatable",
             [&](Text text) {
               sweep.conditions.push_back(read_condition(text, sweep.axes, context.operators));
               std::ranges::copy(sweep.conditions.back().keys(), std::back_inserter(context.typed_keys));
             })
      .repeatable();
  add_assert_flag(flags, context, options.cases, &sweep.axes);
  add_csv_flag(flags, options.cases);
  flags.toggle("--cases", "Print each point as a case with its expect, for check", options.rows.cases)
      .excludes("--csv")
      .excludes("--get");
  flags.toggle("--cover", "The same, for the smallest case of each key and both sides of each boundary", sweep.cover)
      .excludes("--csv")
      .excludes("--get");
  flags.toggle("--estimate", "Estimate each point's time on the device too, and find the cliffs", sweep.estimates)
      .excludes("--cases")
      .excludes("--cover");
  add_pin_flag(flags, context, options.rows.pinned);
  add_html_flag(flags, options.html_path);
  options.execution.add_as_optional(flags, "Execute each point too");
}

/// Checks the flags against each other, and fills in what follows from several of them.
void settle(Options& options, const WarningPolicy& policy) {
  SweepOptions& sweep = options.sweep;
  sweep.run = options.execution.options_if_asked(policy);
  sweep.shard = std::exchange(options.cases.shard, {});  // shards take points, so each of them needs every case
  sweep.assertions = options.cases.assertions;
  options.cases.runs = sweep.run.has_value();
  options.rows.cases = options.rows.cases || sweep.cover;
  if (sweep.axes.empty()) fail("nothing varies: add --vary NAME=VALUES, as in `sweep Round x=N --vary N=1..100000`");
  if (!options.rows.pinned.empty() && !options.rows.cases) fail("--pin needs --cases or --cover");
  const auto take_key = [&](std::string_view flag, const std::string& key) {
    if (!sweep.run && is_key_of_run(key)) fail("{} {} needs --run", flag, key);
    if (pins_explanation({&key, 1})) options.cases.overrides.wants_log = true;
  };
  for (const std::string& key : options.rows.pinned) take_key("--pin", key);
  for (const Condition& condition : sweep.conditions) {
    for (const std::string& key : condition.keys()) take_key("--where", key);
  }
}

/// `Batch` prints an error row for an unreadable case under `--json`, and a case file must have none.
CaseOptions options_of_batch(const Options& options) {
  CaseOptions cases = options.cases;
  if (options.rows.cases) cases.json = false;
  return cases;
}

/// Makes a `Sweep` of each case, and shows it.
class SweepReport {
 public:
  SweepReport(const Options& options, const Context& context)
      : options_(options),
        policy_(context.policy),
        console_(context.console),
        batch_(options_of_batch(options), context),
        threads_(options.cases.threads, Interruption::requested),
        coverage_(context) {
    if (options.html_path.empty()) return;
    page_.emplace(options.html_path, sweep_script());
    batch_.listen({.unreadable = [this](const Place& place, std::string_view cause) {
      if (page_) page_->add_error(message_prefix(place).append(cause));
    }});
  }

  ExitCode sweep_all() {
    const Interruption interruption;
    ExitCode code = ExitCode::kFine;
    try {
      code = batch_.for_each_text(variables_of(options_.sweep.axes),
                                  [&](const CaseText& text) { return sweep_case(text); });
    } catch (const Interrupted&) {
      code = ExitCode::kInterrupted;
    }
    if (page_) page_->write();
    const bool prints_rows = options_.cases.prints_rows() || options_.rows.cases;
    return coverage_.finish(code, prints_rows);
  }

 private:
  bool sweep_case(const CaseText& text) {
    Sweep sweep(text, batch_.reader(), options_.sweep, earlier_points_, threads_);
    const Space& space = sweep.space();
    coverage_.include(*space.specimen().op);
    const std::optional<RunOptions>& run = options_.sweep.run;
    const RowFormat format = row_format(options_.cases, options_.rows, space, options_.sweep);
    const bool prints_rows = format.row != nullptr;
    if (earlier_points_ == 0) console_.print(format.header);
    if (earlier_points_ > 0 && !prints_rows) console_.print("\n");
    earlier_points_ = saturating_add(earlier_points_, space.size());

    Summary summary(sweep, options_.cases, prints_rows ? nullptr : &console_, page_ ? &*page_ : nullptr);
    const auto show_progress = [&](int64_t done) {
      console_.flush();
      batch_.progress().at_point(done, sweep.size());
    };
    batch_.progress().at_point(0, sweep.size());
    const int64_t done = sweep.run({.make_row = format.row,
                                    .take_rows = [&](const std::string& rows) { console_.print(rows); },
                                    .round_done = show_progress});
    batch_.progress().waiting();

    const Tally& tally = sweep.overview().tally;
    std::vector<std::string> notes = notes_on(done, sweep.size(), tally, /*is_text=*/!prints_rows);
    std::ranges::move(sweep.filter().misses(), std::back_inserter(notes));
    if (const auto& cliffs = sweep.overview().cliffs) {
      std::ranges::move(estimate_notes(*cliffs, space), std::back_inserter(notes));
    }
    summary.finish(notes, run ? &*run : nullptr);
    if (prints_rows) {
      for (const std::string& note : notes) console_.complain(message_prefix(text.place) + note);
    }
    const bool holds = assertions_hold(sweep, text.place, prints_rows);
    const bool fine = is_fine(tally, space, text.place, prints_rows) && holds;
    if (Interruption::requested()) throw Interrupted();
    if (options_.sweep.shard.count == 1) sweep.filter().require_known_strategies();
    return fine;
  }

  std::vector<std::string> notes_on(int64_t done, int64_t points, const Tally& tally, bool is_text) const {
    std::vector<std::string> notes;
    if (done < points) notes.push_back(fmt::format("Interrupted after {} of {} points.", done, points));
    if (is_text && options_.sweep.shard.count > 1) {
      notes.push_back(fmt::format("Shard {}/{} has {}.", options_.sweep.shard.index, options_.sweep.shard.count,
                                  count_of(points, "point")));
    }
    if (!options_.sweep.conditions.empty() && (is_text || tally.all().points == 0)) {
      notes.push_back(fmt::format("--where keeps {} of {}.", tally.all().points, count_of(done, "point")));
    }
    if (is_text && !options_.sweep.assertions.empty() && tally.false_assertions().empty()) {
      for (size_t index = 0; index < options_.sweep.assertions.size(); ++index) {
        const int64_t decided = tally.assertion_counts()[index].decided;
        notes.push_back(
            fmt::format("'{}' {}.", printable(options_.sweep.assertions[index].text()),
                        decided > 0 ? fmt::format("holds at {}", count_of(decided, "point")) : "meets no point"));
      }
    }
    const int64_t failed = tally.in_state(RunState::kFailed);
    const int64_t too_large = tally.in_state(RunState::kTooLarge);
    if (options_.sweep.run && (is_text || failed > 0 || too_large > 0)) {
      notes.push_back(
          fmt::format("Runs: {} passed, {} failed{}.", tally.in_state(RunState::kPassed), failed,
                      too_large > 0 ? fmt::format(", {} not run, being larger than --max-memory", too_large) : ""));
    }
    return notes;
  }

  /// Returns false if the sweep has a finding. A finding that the output does not show goes to standard error.
  bool is_fine(const Tally& tally, const Space& space, const Place& place, bool prints_rows) {
    bool fine = tally.failed_runs().empty() && tally.line_problems(true).empty();
    for (const auto& [kind, entry] : tally.host_failures()) {
      if (policy_.allows(kind.first)) continue;
      const PointGroup group = host_failure_group(kind.first, *entry, space);
      if (prints_rows) console_.complain(fmt::format("{}{}: {}", message_prefix(place), group.title, group.message));
      fine = false;
    }
    for (const auto& [kind, entry] : tally.warnings()) {
      if (!policy_.fails_strict(kind.first) || entry->points == 0) continue;
      console_.complain(fmt::format("{}{} fails --strict at {}", message_prefix(place), warning_label(kind),
                                    count_of(entry->points, "point")));
      fine = false;
    }
    return fine;
  }

  /// The same for the assertions. One of the case's own is a finding too if no point decides it.
  bool assertions_hold(Sweep& sweep, const Place& place, bool prints_rows) {
    const Tally& tally = sweep.overview().tally;
    const Assertions& assertions = sweep.assertions();
    bool hold = tally.false_assertions().empty();
    for (const PointGroup& group :
         prints_rows ? assertion_groups(tally, sweep.space(), assertions, nullptr) : std::vector<PointGroup>()) {
      console_.complain(fmt::format("{}{}: {}", message_prefix(place), group.title, group.message));
    }
    std::vector<std::string_view> absent_names(assertions.size());
    for (const auto& [index, entry] : tally.undecided_assertions()) {
      TiledPoint tiled{.space = sweep.space(), .point = entry->smallest.point};
      tiled.tile_case();
      absent_names[index] = assertions[index].absent_name(tiled.view());
    }
    batch_.assertion_log().note_left_out(assertions);
    for (size_t index = 0; index < assertions.size(); ++index) {
      const AssertionCounts::Count count = tally.assertion_counts()[index];
      if (!assertions.is_own(index)) {
        batch_.assertion_log().add(index, count, absent_names[index]);
      } else if (count.undecided > 0) {
        console_.complain(message_prefix(place) +
                          undecided_text(assertions[index], count, "point", absent_names[index]));
        hold = hold && (count.decided > 0 || options_.cases.is_sharded);
      }
    }
    return hold;
  }

  const Options& options_;
  const WarningPolicy& policy_;
  Console& console_;
  Batch batch_;
  Threads threads_;
  CoverageReport coverage_;
  std::optional<Page> page_;
  int64_t earlier_points_ = 0;  // the points of the cases before this one
};

ExitCode sweep_cases(Options& options, const Context& context) {
  settle(options, context.policy);
  return SweepReport(options, context).sweep_all();
}

}  // namespace

Action sweep_command(Flags& flags, Context& context) { return declare_command(flags, context, add_flags, sweep_cases); }

}  // namespace tilecalc::app
