#include "lib/analysis/tune/tune.h"

#include <algorithm>
#include <numeric>

#include "lib/base/numbers.h"
#include "lib/formats/cases/edits.h"
#include "lib/formats/platforms/time_figures.h"
#include "lib/tiling/tile.h"

namespace tilecalc {
namespace {

/// A step must gain this much, so that the search does not pile up edits that hardly matter.
constexpr double kLeastGainOfStep = 1.01;
constexpr int kMostSteps = 16;

/// The rest of the time is for the runs.
constexpr double kShareOfSearch = 0.6;

Axis read_axis(const AxisText& text, const Case& request) {
  std::string_view name = text.name;
  if (drop_prefix(name, kDefinePrefix)) {
    if (!request.op->runs_source) fail("{} is built in, so it has no macros", request.op->name);
    return Axis::of_integers(text);
  }
  if (drop_prefix(name, kEditPrefix)) {
    Axis axis = Axis::of_field(text);
    Case edited = request;
    set_edit(name, axis.json_of(axis.code_at(0)), edited.edits);
    tile(edited);  // which fails if there is no such field
    return axis;
  }
  if (is_figure(name) && !is_time_figure(name)) return Axis::of_figure(text);
  fail(
      "an axis of tune is tiling.FIELD, define.MACRO or a figure that tiling reads, such as ub_size; sweep --estimate "
      "varies the case and the chip");
}

std::vector<Axis> read_axes(const TuneOptions& options, const Case& request) {
  std::vector<Axis> axes;
  int64_t points = 1;
  for (const AxisText& text : options.axes) {
    try {
      points = saturating_multiply(points, axes.emplace_back(read_axis(text, request)).size());
    } catch (const Error& error) {
      fail("--vary {}: {}", printable(text.name), error.what());
    }
  }
  if (points > options.max_points) {
    fail("the axes have {} points, and --max-points allows {}", points, options.max_points);
  }
  return axes;
}

void require_estimate(const Candidate& own) {
  const std::optional<Estimate>& estimate = own.explanation.estimate;
  if (!estimate) fail("the case's own tiling has no estimate: {}", join(own.explanation.remarks, "; "));
  if (!estimate->microseconds) {
    fail("there is no estimate, since no device timing covers {}", join(estimate->unchecked, ", or "));
  }
}

}  // namespace

Tuner::Tuner(const Case& request, const TuneOptions& options, Threads& threads)
    : options_(options), threads_(threads), candidates_(request, options.run, threads), own_(candidates_.own()) {
  if (!own_.result.accepted()) return;
  if (!own_.result.plan) fail("the case has no tiling that could be tuned");
  const std::vector<Axis> axes = read_axes(options, request);
  if (request.op->runs_source && !candidates_.passes_run(own_)) return;
  require_estimate(own_);
  axes.empty() ? descend() : walk_axes(axes);
  run_best();
  const std::deque<Candidate>& all = candidates_.all();
  const auto is_unsound = [](const Candidate& each) { return !each.fault.empty(); };
  tried_ = std::ssize(all);
  unsound_ = std::ranges::count_if(all, is_unsound);
  if (unsound_ == 0 || (axes.empty() && !ranking_.empty())) return;
  const Candidate& first = *std::ranges::find_if(all, is_unsound);
  notes_.push_back(fmt::format("{} is unsound: {}", &first == &own_ ? "The case's own tiling" : to_text(first.settings),
                               first.fault));
}

bool Tuner::has_time(double share_of_limit) const {
  if (threads_.must_stop()) throw Interrupted();
  if (!options_.time_limit && !options_.axes.empty()) return true;
  const std::chrono::duration<double> usual = std::chrono::seconds(own_.request.op->runs_source ? 60 : 10);
  return Clock::now() - start_ < options_.time_limit.value_or(usual) * share_of_limit;
}

void Tuner::walk_axes(const std::vector<Axis>& axes) {
  int64_t points = 1;
  for (const Axis& axis : axes) points *= axis.size();
  for (int64_t ordinal = 0; ordinal < points; ++ordinal) {
    if (ordinal > 0 && !has_time(kShareOfSearch)) {
      notes_.push_back(fmt::format("The time ran out after {} of {} points; see --seconds.", ordinal, points));
      break;
    }
    Settings settings;
    int64_t stride = points;
    for (const Axis& axis : axes) {
      stride /= axis.size();
      settings[axis.name()] = axis.json_of(axis.code_at(ordinal / stride % axis.size()));
    }
    entries_.emplace_back(settings, &candidates_.at(settings));
  }
  const auto is_like_own = [&](const auto& entry) { return entry.second->microseconds() == own_.microseconds(); };
  const auto is_macro = [](const Axis& axis) { return axis.name().starts_with(kDefinePrefix); };
  if (points > 1 && std::ranges::any_of(axes, is_macro) && std::ranges::all_of(entries_, is_like_own)) {
    notes_.emplace_back("Every point has the same estimate. A macro counts only if the source leaves it to #ifndef.");
  }
}

// A move that gains is made again for as long as it does. Only a run shows that a user's kernel is still right.
Candidate* Tuner::best_step(const Moves& moves, const std::vector<Move>& choices, Candidate& from) {
  std::vector<Candidate*> gains;
  for (const Move& move : choices) {
    for (Candidate* last = &from; has_time(kShareOfSearch);) {
      const std::optional<Settings> settings = moves.apply(move, *last);
      Candidate* const next = settings ? &candidates_.at(*settings) : last;
      if (next->microseconds() * kLeastGainOfStep >= last->microseconds()) break;
      gains.push_back(last = next);
      if (std::ranges::count(entries_, next, &Entry::second) == 0) entries_.emplace_back(next->settings, next);
    }
  }
  while (!gains.empty() && has_time(kShareOfSearch)) {
    const auto best = std::ranges::min_element(gains, {}, &Candidate::microseconds);
    if (!from.request.op->runs_source || candidates_.passes_run(**best)) return *best;
    gains.erase(best);
  }
  return nullptr;
}

void Tuner::descend() {
  const Moves moves(own_);
  entries_.emplace_back(Settings(), &own_);
  Candidate* reached = &own_;
  for (int step = 0; step < kMostSteps && reached != nullptr; ++step) {
    Candidate* const single = best_step(moves, moves.singles(*reached), *reached);
    reached = single != nullptr ? single : best_step(moves, moves.pairs(*reached), *reached);
  }
  if (!has_time(kShareOfSearch)) notes_.emplace_back("The time ran out before the search had ended; see --seconds.");
}

void Tuner::run_best() {
  const bool chooses_axes = options_.axes.empty();
  const double own_time = own_.microseconds();
  const auto rank_of = [&](size_t entry) {
    const auto& [settings, candidate] = entries_[entry];
    return std::tuple(candidate->microseconds(), settings.size(), entry);
  };
  std::vector<size_t> order(entries_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, rank_of);
  for (const size_t entry : order) {
    const auto& [settings, candidate] = entries_[entry];
    if (std::ssize(ranking_) == options_.top.value_or(chooses_axes ? 5 : 20)) break;
    if (!candidate->fault.empty()) continue;
    // Each run takes about as long as the first, so the last one starts well before the limit.
    if (!candidate->run && !ranking_.empty() && !has_time(kShareOfSearch)) break;
    const double speedup = own_time / candidate->microseconds();
    if (candidates_.passes_run(*candidate)) {
      ranking_.push_back({.point = settings, .candidate = candidate, .speedup = speedup});
    }
  }
}

}  // namespace tilecalc
