#include "lib/analysis/sweep/stream.h"

#include <algorithm>

#include "lib/tiling/split.h"
#include "lib/tiling/tile.h"

namespace tilecalc {
namespace {

// A round is long enough to hide the wait at its end, and its rows take a few megabytes.
constexpr int64_t kPointsOfTask = 128;
constexpr int64_t kTasksOfThread = 16;
constexpr int64_t kMostTasks = 256;

/// Tiles a task's points together through `tile_batch`, since one call to an operator can cost more than a point.
class Lookahead {
 public:
  void start(const Stream& stream, Range points) {
    requests_.resize(points.size);
    results_.resize(points.size);
    for (int64_t index = 0; index < points.size; ++index) {
      stream.space.locate(stream.first + ((points.begin + index) * stream.step), point_);
      stream.space.fill(point_, requests_[index]);
    }
    next_ = ready_ = 0;
  }

  void supply_next(TiledPoint& tiled) {
    if (next_ == ready_) ready_ += tile_batch(std::span(requests_).subspan(next_), std::span(results_).subspan(next_));
    std::swap(tiled.request, requests_[next_]);
    tiled.result = std::move(results_[next_++]);
    tiled.was_tiled_ahead = true;
  }

 private:
  Point point_;
  std::vector<Case> requests_;
  std::vector<Result> results_;
  size_t next_ = 0;
  size_t ready_ = 0;  // how many of the results have been computed
};

}  // namespace

Stream Stream::of(const Space& space, Shard shard, int64_t earlier) {
  const int64_t ahead = shard.index - 1 - (earlier % shard.count);
  return {.space = space, .first = ahead < 0 ? ahead + shard.count : ahead, .step = shard.count};
}

int64_t Stream::size() const { return ceil_div(std::max<int64_t>(space.size() - first, 0), step); }

void Stream::for_each_round(Threads& threads, bool one_by_one, const Produce& produce, const Consume& consume) const {
  const int64_t round_size = one_by_one ? 1 : kPointsOfTask * std::min(kTasksOfThread * threads.count(), kMostTasks);
  std::vector<PointOutput> outputs(std::min(round_size, size()));
  const bool looks_ahead = space.specimen().op->keeps_state;
  Lookahead lookahead;
  for (const Range round : Split::by_size(size(), round_size)) {
    const Split tasks = Split::by_size(round.size, kPointsOfTask);
    std::vector<int64_t> done(tasks.outer);
    const auto work = [&](int64_t task) {
      TiledPoint tiled{.space = space};
      int64_t index = tasks[task].begin;
      if (looks_ahead) lookahead.start(*this, {.begin = round.begin + index, .size = tasks[task].size});
      for (; index < tasks[task].end() && !threads.must_stop(); ++index) {
        const int64_t ordinal = first + ((round.begin + index) * step);
        PointOutput& output = outputs[index];
        std::string().swap(output.rows);  // frees it, or every slot would grow to hold the longest row
        output.between.clear();
        space.locate(ordinal, tiled.point);
        if (looks_ahead) lookahead.supply_next(tiled);
        produce(ordinal, tiled, output);
      }
      done[task] = index;
    };
    bool is_cut_short = false;
    try {
      threads.for_each(tasks.outer, work);
    } catch (const Interrupted&) {
      is_cut_short = true;
    }
    int64_t finished = 0;
    for (int64_t task = 0; task < tasks.outer && finished == tasks[task].begin; ++task) finished = done[task];
    consume(std::span(outputs).first(finished));
    if (is_cut_short || finished < round.size) return;
  }
}

}  // namespace tilecalc
