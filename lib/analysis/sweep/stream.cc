#include "lib/analysis/sweep/stream.h"

#include <algorithm>
#include <exception>
#include <optional>
#include <utility>

#include "lib/tiling/split.h"
#include "lib/tiling/tile.h"

namespace tilecalc {
namespace {

// A round is long enough to hide the wait at its end, and its rows take a few megabytes.
constexpr int64_t kPointsOfTask = 128;
constexpr int64_t kTasksOfThread = 16;
constexpr int64_t kMostTasks = 256;

/// How many points were finished before the first that was not, and the error of that one.
struct RoundEnd {
  int64_t done = 0;
  std::exception_ptr error{};
};

using Meanwhile = std::function<void()>;

/// `meanwhile`, if there is one, is a task beside those of the round. An interruption may leave it undone.
RoundEnd produce_round(Threads& threads, Range round, int64_t first_slot, const Stream::Produce& produce,
                       const Meanwhile& meanwhile) {
  const Split tasks = Split::by_size(round.size, kPointsOfTask);
  std::vector<RoundEnd> ends(tasks.outer);
  // Each task keeps its own error, so that the one which is reported does not depend on the threads.
  const auto work = [&](int64_t task) {
    if (task < 0) return meanwhile();
    int64_t done = 0;
    try {
      produce(tasks[task].shifted(round.begin), first_slot + tasks[task].begin, done);
    } catch (const Error&) {
      ends[task].error = std::current_exception();
    }
    ends[task].done = done;
  };
  const int64_t first = meanwhile ? -1 : 0;
  try {
    threads.for_each(tasks.outer - first, [&](int64_t index) { work(first + index); });
  } catch (const Interrupted&) {  // NOLINT(bugprone-empty-catch): the counts below tell of it
  }
  RoundEnd end;
  for (int64_t task = 0; task < tasks.outer && end.done == tasks[task].begin; ++task) {
    end = {.done = end.done + ends[task].done, .error = ends[task].error};
  }
  return end;
}

}  // namespace

void require_sweepable(const Space& space, int64_t max_points, bool runs) {
  if (runs) space.specimen().op->require_kernel();
  if (space.size() > max_points || space.size() == INT64_MAX) {
    fail("the sweep has {}{} points, which is above the limit of {}; --max-points raises it",
         space.size() == INT64_MAX ? "at least " : "", space.size(), max_points);
  }
  TiledPoint first{.space = space};
  space.locate(0, first.point);
  space.fill(first.point, first.request);
}

Stream Stream::of(const Space& space, Shard shard, int64_t earlier) {
  const int64_t ahead = shard.index - 1 - (earlier % shard.count);
  return {.space = space, .first = ahead < 0 ? ahead + shard.count : ahead, .step = shard.count};
}

int64_t Stream::size() const { return ceil_div(std::max<int64_t>(space.size() - first, 0), step); }

int64_t Stream::slots(const Threads& threads, bool one_by_one) const {
  if (one_by_one) return 1;
  const int64_t round = kPointsOfTask * std::min(kTasksOfThread * threads.count(), kMostTasks);
  return std::clamp<int64_t>(size(), 1, threads.count() > 1 ? 2 * round : round);
}

void Stream::for_each_round(Threads& threads, int64_t slots, const Produce& produce, const Consume& consume) const {
  // Rounds that overlap take the two halves of the slots in turn.
  const bool overlaps = threads.count() > 1 && 1 < slots && slots < size();
  const int64_t round_size = overlaps ? slots / 2 : slots;
  std::optional<Range> waiting;
  const auto consume_waiting = [&] {
    if (const std::optional<Range> ready = std::exchange(waiting, std::nullopt)) consume(*ready);
  };
  for (const Range round : Split::by_size(size(), round_size)) {
    const int64_t first_slot = round.begin % slots;
    const RoundEnd end = produce_round(threads, round, first_slot, produce, overlaps ? consume_waiting : Meanwhile());
    consume_waiting();
    waiting = {.begin = first_slot, .size = end.done};
    const bool is_last = end.error || end.done < round.size;
    if (is_last || !overlaps) consume_waiting();
    if (end.error) std::rethrow_exception(end.error);
    if (is_last) return;
  }
  consume_waiting();
}

PointWalker::PointWalker(const Stream& stream, Range positions)
    : stream_(stream), positions_(positions), tiled_{.space = stream.space} {
  if (!stream.space.specimen().op->keeps_state) return;
  requests_.resize(positions.size);
  results_.resize(positions.size);
  for (int64_t index = 0; index < positions.size; ++index) {
    stream.space.locate(stream.ordinal_of(positions.begin + index), tiled_.point);
    stream.space.fill(tiled_.point, requests_[index]);
  }
}

TiledPoint& PointWalker::next() {
  stream_.space.locate(stream_.ordinal_of(positions_.begin + static_cast<int64_t>(next_)), tiled_.point);
  if (next_ == ready_ && !requests_.empty()) tile_ahead();
  if (!requests_.empty()) {
    std::swap(tiled_.request, requests_[next_]);
    tiled_.result = std::move(results_[next_]);
    tiled_.was_tiled_ahead = true;
  }
  ++next_;
  return tiled_;
}

void PointWalker::tile_ahead() {
  try {
    ready_ += tile_batch(std::span(requests_).subspan(next_), std::span(results_).subspan(next_));
  } catch (const Error&) {
    if (requests_[next_].edits.empty()) throw;
    requests_.clear();  // an edit does not suit one of the points, and tiling each alone tells which
  }
}

}  // namespace tilecalc
