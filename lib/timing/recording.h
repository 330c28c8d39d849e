#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include "lib/timing/costs.h"

// A kernel as the time model sees it: steps on the pipes of each core, and what each has to wait for. A run of a user's
// kernel writes one, and so does a built-in operator's outline.
namespace tilecalc::timing {

/// The position of a step. It stands for a flag too, which is set once that step's pipe has got so far.
using StepId = uint32_t;
inline constexpr StepId kNoStep = UINT32_MAX;

inline constexpr uint32_t kNoStream = UINT32_MAX;

/// The first labels of every recording.
enum Label : uint8_t { kIssue, kCopyIn, kCompute, kCopyOut, kLoadL1, kLoadL0, kMmad, kFixpipe };

/// Times are microseconds.
struct Step {
  enum Kind : uint8_t {
    kWork,
    kWait,         // the pipe goes on once `other` has ended
    kEndAfter,     // the pipe's next work cannot end before `other` has, as under the unit flag
    kSignal,       // a flag for another core
    kWaitForCore,  // `other` is a signal
    kFoldStart,
    kFoldEnd,  // the steps since the start are repeated `busy` more times
  };

  float issue = 0;  // what the scalar pipe does before it
  float busy = 0;
  float latency = 0;
  float memory_load = 0;  // in bytes
  float weight = 1;       // how many steps it stands for
  uint32_t other = 0;     // a step, or the stream of a copy
  uint32_t track = 0;
  uint32_t label = 0;
  Kind kind = kWork;
  CorePipe pipe = CorePipe::kScalar;
};

/// The copies in one direction of one tensor. They share their fate in L2.
struct Stream {
  bool is_store = false;
  bool bypasses_l2 = false;
  double bytes = 0;
  double missed_bytes = 0;  // whose lines are not in L2
  double crowding = 0;      // the share of the other cores that read the same address at the same time
};

struct CopyTotals {
  double copies = 0;
  double rows = 0;
  double bytes = 0;
  double unaligned_bytes = 0;
};

struct TrackFacts {
  std::string name;
  bool is_cube = false;
  double cores = 1;                    // that all do this
  double sharers = 1;                  // the tracks that take turns on one core, as a Matmul object's clients do
  std::array<CopyTotals, 2> copies{};  // of the loads, and of the stores
};

class Recording;

/// Appends the steps of one core, in the order in which its scalar pipe issues them.
class TrackWriter {
 public:
  TrackWriter(Recording& recording, uint32_t number, TrackFacts given);

  const Figures& figures() const;

  /// Keeps the scalar pipe busy.
  void spend(double cycles) { unissued_ += cycles; }

  void work(CorePipe pipe, Cost cost, uint32_t label);
  void copy(CorePipe pipe, Path path, Rows rows, uint32_t stream, uint32_t label);
  void copy(Path path, Rows rows, uint32_t stream, uint32_t label) { copy(pipe_of(path), path, rows, stream, label); }

  StepId flag(CorePipe pipe) const { return last_[static_cast<size_t>(pipe)]; }
  StepId latest() const { return latest_; }
  void wait(CorePipe pipe, StepId flag);
  void end_after(CorePipe pipe, StepId flag);
  void wait_for_all_pipes();

  StepId signal(CorePipe pipe);
  void wait_for_core(StepId signal);

  /// Calls `body()` as if `count` times. Of a long loop only a few turns are written: those that fill the pipes, one
  /// that stands for the rest, and the last.
  template <class Body>
  void repeat(int64_t count, int64_t filling, Body body) {
    const bool folds = may_fold() && count > filling + 2;
    for (int64_t turn = 0; turn < (folds ? filling : count); ++turn) body();
    if (!folds) return;
    const double outer_weight = weight_;
    add({.kind = Step::kFoldStart});
    weight_ *= static_cast<double>(count - filling - 1);
    body();
    add({.busy = static_cast<float>(count - filling - 2), .kind = Step::kFoldEnd});
    weight_ = outer_weight;
    body();
  }

  TrackFacts facts;

 private:
  bool may_fold() const;
  StepId add(Step step);
  StepId add_to_pipe(const Step& step) { return last_[static_cast<size_t>(step.pipe)] = add(step); }

  Recording& recording_;
  uint32_t number_;
  double cycle_;
  double unissued_ = 0;
  double weight_ = 1;
  std::array<StepId, kCorePipes> last_{};
  StepId latest_ = kNoStep;
};

class Recording {
 public:
  /// A longer kernel gets no estimate, so that its steps do not fill the memory.
  static constexpr size_t kMostSteps = 20'000'000;

  explicit Recording(const Figures& of_chip);
  Recording(const Recording&) = delete;
  Recording& operator=(const Recording&) = delete;

  TrackWriter& add_track(TrackFacts facts) { return tracks.emplace_back(*this, tracks.size(), std::move(facts)); }
  uint32_t add_stream(bool is_store, bool bypasses_l2);

  bool is_full() const { return steps.size() >= kMostSteps; }

  /// Notes a kind of kernel or instruction that no device timing covers.
  void leave_unchecked(std::string_view kind);

  Figures figures;
  bool folds = true;  // without folding, a long loop is written out, against which the folded one can be checked
  std::vector<Step> steps;
  std::deque<TrackWriter> tracks;
  std::vector<Stream> streams;
  std::vector<SpanLabel> labels;
  std::vector<std::string> unchecked;
};

inline const Figures& TrackWriter::figures() const { return recording_.figures; }

inline bool TrackWriter::may_fold() const { return recording_.folds; }

}  // namespace tilecalc::timing
