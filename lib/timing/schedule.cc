#include "lib/timing/schedule.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "lib/timing/timeline.h"

namespace tilecalc::timing {
namespace {

constexpr size_t kScalar = static_cast<size_t>(CorePipe::kScalar);

/// What one byte of a stream takes.
struct Price {
  double of_memory = 0;
  double of_gm = 0;  // a part of that
  double least = 0;  // on a core
};

std::vector<Price> prices_of(const Recording& recording, double l2_size) {
  const Figures& figures = recording.figures;
  const double of_gm = 1 / (1000 * figures.gm_gbps * figures.gm_efficiency);
  const double of_l2 = 1 / (1000 * figures.l2_gbps * figures.l2_efficiency);
  double read = 0;  // from global memory
  double dirty = 0;
  double brought = 0;  // into L2
  for (const Stream& stream : recording.streams) {
    const double missed = std::min(stream.missed_bytes, stream.bytes);
    if (!stream.is_store) read += stream.bypasses_l2 ? stream.bytes : missed;
    if (stream.is_store && !stream.bypasses_l2) dirty += missed;
    if (!stream.bypasses_l2) brought += missed;
  }
  // Each byte that L2 takes in beyond its size pushes one out, and so pays for writing back the dirty ones.
  const double written_back = brought > l2_size ? (brought - l2_size) * dirty / brought : 0;
  const double pushing =
      written_back > 0 ? (written_back + (figures.turnaround_cost * std::min(read, written_back))) * of_gm / brought
                       : 0;
  const double cold = brought > l2_size ? 1 : std::max(1 - figures.warm_share, 0.0);
  double storing_cores = 0;
  for (const TrackWriter& track : recording.tracks) {
    if (track.facts.copies[1].copies > 0) storing_cores += track.facts.cores / track.facts.sharers;
  }

  std::vector<Price> prices;
  for (const Stream& stream : recording.streams) {
    const double missed = stream.bytes > 0 ? cold * std::min(stream.missed_bytes / stream.bytes, 1.0) : 0;
    const double crowded = 1 + (figures.crowding_cost * stream.crowding);
    Price& price = prices.emplace_back();
    if (stream.bypasses_l2) {
      price.of_memory = price.of_gm = of_gm * crowded;
    } else if (stream.is_store) {
      price = {.of_memory = missed * pushing, .of_gm = missed * pushing, .least = storing_cores * of_l2};
    } else {
      price.of_gm = missed * ((of_gm * crowded) + pushing);
      price.of_memory = price.of_gm + ((1 - missed) * of_l2 * crowded);
    }
  }
  return prices;
}

/// A track's times leave out the turns that it has folded away, so that its flags stay valid across a fold.
struct TrackState {
  PipeTimes free{};
  PipeTimes landed{};
  PipeTimes end_after{};
  double folded = 0;
  std::vector<PipeTimes> fold_starts{};
  unsigned copying_pipes = 0;

  double use_end = 0;  // of the last instruction that took loaded data
  bool is_used = false;
  bool has_overlapped = false;
};

class Player {
 public:
  Player(const Recording& recording, double l2_size, double contention, TimelineWriter* timeline)
      : recording_(recording),
        prices_(prices_of(recording, l2_size)),
        states_(recording.tracks.size()),
        timeline_(timeline),
        schedule_{.tracks = std::vector<TrackTimes>(states_.size()), .contention = contention} {
    ends_.reserve(recording.steps.size());
    for (const TrackWriter& track : recording.tracks) cores_.push_back(track.facts.cores);
  }

  std::vector<double> times_of_steps() && {
    std::vector<double> times;
    times.reserve(recording_.steps.size());
    for (const Step& step : recording_.steps) {
      const double end = ends_.emplace_back(take(step));
      times.push_back(step.kind == Step::kSignal ? end : end + states_[step.track].folded);
    }
    return times;
  }

  Schedule play() && {
    for (const Step& step : recording_.steps) ends_.push_back(take(step));
    for (size_t number = 0; number < states_.size(); ++number) {
      const TrackState& state = states_[number];
      TrackTimes& times = schedule_.tracks[number];
      times.end = std::max(std::ranges::max(state.free), std::ranges::max(state.landed)) + state.folded;
      const double shared = std::ranges::max(times.busy) * recording_.tracks[number].facts.sharers;
      schedule_.end = std::max({schedule_.end, times.end, shared});
      schedule_.copying_pipes += std::popcount(state.copying_pipes) * cores_[number];
    }
    schedule_.memory_span = std::max(last_copy_ - first_copy_, 0.0);
    return std::move(schedule_);
  }

 private:
  double take(const Step& step) {
    TrackState& state = states_[step.track];
    const auto pipe = static_cast<size_t>(step.pipe);
    if (step.issue > 0) {
      state.free[kScalar] += step.issue;
      schedule_.tracks[step.track].busy[kScalar] += static_cast<double>(step.issue) * step.weight;
      show(step.track, CorePipe::kScalar, state.free[kScalar] - step.issue, state.free[kScalar], kIssue);
    }
    double& free = state.free[pipe];
    switch (step.kind) {
      case Step::kWork: return work(step, state);
      case Step::kWait: free = std::max(free, ends_[step.other]); break;
      case Step::kEndAfter: state.end_after[pipe] = ends_[step.other]; break;
      case Step::kSignal:
        return std::max({free, state.landed[pipe], state.free[kScalar]}) + step.latency + state.folded;
      case Step::kWaitForCore: free = std::max(free, ends_[step.other] - state.folded); break;
      case Step::kFoldStart: start_fold(step, state); break;
      case Step::kFoldEnd: end_fold(step, state); break;
    }
    return std::max(free, state.landed[pipe]);
  }

  double work(const Step& step, TrackState& state) {
    const auto pipe = static_cast<size_t>(step.pipe);
    TrackTimes& times = schedule_.tracks[step.track];
    const Price price = step.other != kNoStream ? prices_[step.other] : Price();
    const double of_memory = step.memory_load * price.of_memory;
    const double own = step.busy;
    const double busy = std::max({own, schedule_.contention * of_memory, step.memory_load * price.least});
    const double start = std::max({state.free[pipe], state.free[kScalar], state.end_after[pipe] - busy});
    const double begin = std::max(start, state.landed[pipe]);
    state.free[pipe] = start + busy;
    state.landed[pipe] = std::max(state.landed[pipe], start + busy + step.latency);
    const double taken = (state.landed[pipe] - begin) * step.weight;
    times.busy[pipe] += taken;
    if (busy > own) times.held_up[pipe] += taken;
    if (of_memory > 0) {
      const double weight = step.weight * cores_[step.track];
      schedule_.memory_busy += of_memory * weight;
      schedule_.gm_busy += step.memory_load * price.of_gm * weight;
      first_copy_ = std::min(first_copy_, start + state.folded);
      last_copy_ = std::max(last_copy_, start + busy + state.folded);
      state.copying_pipes |= 1U << pipe;
    }
    count_reloads(step, start, state, times);
    show(step.track, step.pipe, begin, state.landed[pipe], step.label);
    return state.landed[pipe];
  }

  /// With two buffers, a load starts before the last use has ended, or else a use starts before the last load has.
  static void count_reloads(const Step& step, double start, TrackState& state, TrackTimes& times) {
    constexpr auto kLoading = static_cast<size_t>(CorePipe::kMte2);
    if (step.pipe == CorePipe::kMte2 && std::exchange(state.is_used, false)) {
      times.reloads += step.weight;
      if (!std::exchange(state.has_overlapped, false) && start >= state.use_end) times.late_reloads += step.weight;
    }
    const bool is_use = step.pipe == CorePipe::kVector || step.pipe == CorePipe::kMte1 ||
                        (step.pipe == CorePipe::kMte3 && times.busy[static_cast<size_t>(CorePipe::kVector)] == 0);
    if (!is_use || state.landed[kLoading] == 0) return;
    state.is_used = true;
    state.use_end = state.landed[static_cast<size_t>(step.pipe)];
    state.has_overlapped = state.has_overlapped || start < state.landed[kLoading];
  }

  void start_fold(const Step& step, TrackState& state) {
    for (double& time : state.fold_starts.emplace_back(state.free)) time += state.folded;
    if (timeline_ != nullptr) timeline_->start_fold(step.track);
  }

  // Once the pipes are full, each turn takes as long as it does on the slowest of them.
  void end_fold(const Step& step, TrackState& state) {
    double period = 0;
    for (size_t pipe = 0; pipe < kCorePipes; ++pipe) {
      period = std::max(period, state.free[pipe] + state.folded - state.fold_starts.back()[pipe]);
    }
    state.fold_starts.pop_back();
    state.folded += period * step.busy;
    if (timeline_ != nullptr) timeline_->end_fold(step.track, period, step.busy);
  }

  void show(uint32_t track, CorePipe pipe, double begin, double end, uint32_t label) {
    if (timeline_ == nullptr || end <= begin) return;
    const double folded = states_[track].folded;
    timeline_->add(track,
                   {.pipe = pipe, .begin = begin + folded, .end = end + folded, .busy = end - begin, .label = label});
  }

  const Recording& recording_;
  std::vector<Price> prices_;
  std::vector<TrackState> states_;
  std::vector<double> cores_;
  std::vector<double> ends_;  // of each step, in its track's time. A signal's has the folded turns too
  TimelineWriter* timeline_;
  Schedule schedule_;
  double first_copy_ = std::numeric_limits<double>::infinity();
  double last_copy_ = 0;
};

/// A contention that has been tried, and the span that it gave.
struct Trial {
  double contention;
  double span;
};

/// Of n pipes that keep a memory busy for a share u of the time, each finds 1 / (1 - u (n - 1) / n) copies under way,
/// its own included. This is positive if the trial's contention is above that.
double excess(Trial trial, double demand) { return 1 - (1 / trial.contention) - (demand / trial.span); }

/// Takes the span to grow in a straight line from one trial to the other.
Trial between(Trial low, Trial high, double demand) {
  const double slope = (high.span - low.span) / (high.contention - low.contention);
  const double at_zero = low.span - (slope * low.contention);
  // The root of (c - 1) (at_zero + slope c) = demand c, in a form that also holds without a slope.
  const double linear = at_zero - slope - demand;
  const double root = std::sqrt(std::max((linear * linear) + (4 * slope * at_zero), 0.0));
  const double found = linear > 0 ? 2 * at_zero / (linear + root) : (root - linear) / (2 * slope);
  const double contention = found < high.contention ? std::max(found, low.contention) : high.contention;
  return {.contention = contention, .span = at_zero + (slope * contention)};
}

}  // namespace

Schedule play(const Recording& recording, double l2_size, double contention, TimelineWriter* timeline) {
  return Player(recording, l2_size, contention, timeline).play();
}

std::vector<double> times_of_steps(const Recording& recording) {
  return Player(recording, 0, 0, nullptr).times_of_steps();
}

Schedule settle(const Recording& recording, double l2_size) {
  constexpr int kMostTrials = 8;
  constexpr double kTolerance = 2e-4;
  Schedule schedule = play(recording, l2_size, 1);
  const double pipes = schedule.copying_pipes;
  if (pipes <= 1 || schedule.memory_span <= 0) return schedule;
  const double demand = schedule.memory_busy * (pipes - 1) / pipes;
  const auto try_with = [&](double contention) {
    schedule = play(recording, l2_size, contention);
    return Trial{.contention = contention, .span = schedule.memory_span};
  };
  Trial low{.contention = 1, .span = schedule.memory_span};
  // More contention only makes the span longer, so what the first span implies is an upper bound.
  Trial high = try_with(demand < low.span ? std::min(1 / (1 - (demand / low.span)), pipes) : pipes);
  for (int trials = 0; trials < kMostTrials && high.span - low.span > kTolerance * low.span; ++trials) {
    const Trial expected = between(low, high, demand);
    const Trial found = try_with(expected.contention);
    if (std::abs(found.span - expected.span) <= kTolerance * found.span) break;
    (excess(found, demand) > 0 ? high : low) = found;
  }
  return schedule;
}

}  // namespace tilecalc::timing
