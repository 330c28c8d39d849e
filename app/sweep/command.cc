#include <algorithm>
#include <cctype>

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

void read_axis(std::string_view text, std::vector<AxisText>& axes) {
  const auto [name, values] = read_assignment(text, "NAME=VALUES, as in N=1..512 or T=fp16,fp32");
  const auto is_name_letter = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
  if (!std::ranges::all_of(name, is_name_letter) || std::isdigit(static_cast<unsigned char>(name.front())) != 0) {
    fail("a name has letters, digits and underscores, and starts with no digit");
  }
  if (index_of(axes, name)) fail("{} is an axis already; give all its values in one list, as in 1..8,16,32", name);
  axes.push_back({.name = std::string(name), .values = std::string(values)});
}

Condition read_condition(std::string_view text, std::span<const AxisText> axes, const Catalogue& operators) {
  const auto [key, value] = read_assignment(text, "KEY=VALUE, as in strategy=rar_full_load or warning=ub_overflow");
  if (key == Condition::kWarningKey || key == "warnings") {
    return {.key = std::string(Condition::kWarningKey), .value = std::string(value)};
  }
  if (key.find_first_of("!<>,") != std::string_view::npos) {
    fail("only KEY=VALUE is tested; give several values with commas");
  }
  std::vector<std::string> keys;
  read_result_keys(index_of(axes, key) ? fmt::format("point.{}", key) : std::string(key), operators, names_of(axes),
                   keys);
  return {.key = keys.front(), .value = std::string(value)};
}

void add_flags(Flags& flags, Context& context, Options& options) {
  using Text = Flags::Text;
  SweepOptions& sweep = options.sweep;
  flags
      .value("--vary", "NAME=VALUES",
             "An axis: a variable in the case, an attribute, platform or a platform figure, with values as in a,b,c or "
             "1..512 or 16..4096:16 or 1..4096:x2; repeatable",
             [&](Text text) { read_axis(text, sweep.axes); })
      .repeatable();
  add_case_flags(flags, kAnyCasesHelp, context, options.cases, &sweep.axes);
  flags
      .value("--where", "KEY=VALUE", "Keep only the points that match, as in warning=ub_overflow; repeatable",
             [&](Text text) {
               sweep.conditions.push_back(read_condition(text, sweep.axes, context.operators));
               context.typed_keys.push_back(sweep.conditions.back().key);
             })
      .repeatable();
  flags.toggle("--csv", "Print a row for each point; --get chooses the columns", options.rows.csv).excludes("--json");
  flags.toggle("--cases", "Print each point as a case with its expect, for check", options.rows.cases)
      .excludes("--csv")
      .excludes("--get");
  flags.toggle("--cover", "The same, for the smallest case of each key and both sides of each boundary", sweep.cover)
      .excludes("--csv")
      .excludes("--get");
  add_pin_flag(flags, context, options.rows.pinned);
  add_html_flag(flags, options.html_path);
  flags.value("--max-points", "N", "Refuse a larger sweep; default 1000000000",
              [&](Text text) { sweep.max_points = read_count(text, 1); });
  options.execution.add_as_optional(flags, "Execute each point too");
}

/// Checks the flags against each other, and fills in what follows from several of them.
void settle(Options& options, const WarningPolicy& policy) {
  SweepOptions& sweep = options.sweep;
  sweep.run = options.execution.options_if_asked(policy);
  sweep.shard = std::exchange(options.cases.shard, {});  // shards take points, so each of them needs every case
  options.rows.cases = options.rows.cases || sweep.cover;
  if (sweep.axes.empty()) fail("nothing varies: add --vary NAME=VALUES, as in `sweep Round x=N --vary N=1..100000`");
  if (!options.rows.pinned.empty() && !options.rows.cases) fail("--pin needs --cases or --cover");
  const auto take_key = [&](std::string_view flag, const std::string& key) {
    if (!sweep.run && split(key, ".").front() == "run") fail("{} {} needs --run", flag, key);
    if (pins_explanation({&key, 1})) options.cases.overrides.wants_log = true;
  };
  for (const std::string& key : options.rows.pinned) take_key("--pin", key);
  for (const Condition& condition : sweep.conditions) take_key("--where", condition.key);
}

/// `Batch` prints an error row for an unreadable case under `--json` or `--get`. CSV and case files must have none.
CaseOptions options_of_batch(const Options& options) {
  CaseOptions cases = options.cases;
  if (options.rows.csv) cases.get.clear();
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
    std::vector<Variable> variables;
    variables.reserve(options_.sweep.axes.size());
    for (const auto& [name, values] : options_.sweep.axes) {
      variables.push_back({name, trim(split(values, ",").front())});
    }
    ExitCode code = ExitCode::kFine;
    try {
      code = batch_.for_each_text(variables, [&](const CaseText& text) { return sweep_case(text); });
    } catch (const Interrupted&) {
      code = ExitCode::kInterrupted;
    }
    if (page_) page_->write();
    const bool prints_rows = options_.cases.prints_rows() || options_.rows.csv || options_.rows.cases;
    return coverage_.finish(code, prints_rows);
  }

 private:
  bool sweep_case(const CaseText& text) {
    Sweep sweep(text, batch_.reader(), options_.sweep, earlier_points_, threads_);
    const Space& space = sweep.space();
    coverage_.include(*space.specimen().op);
    const std::optional<RunOptions>& run = options_.sweep.run;
    const RowFormat format = row_format(options_.cases, options_.rows, space, run.has_value());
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
    summary.finish(notes, run ? &*run : nullptr);
    if (prints_rows) {
      for (const std::string& note : notes) console_.complain(message_prefix(text.place) + note);
    }
    const bool fine = is_fine(tally, space, text.place, prints_rows);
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
