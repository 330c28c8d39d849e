#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "lib/sim/interface/operands.h"
#include "lib/sim/sites.h"

// Instructions run in program order here, but on a device the pipes of a core run at once, and so do the cores. Vector
// clocks say which instructions are sure to have ended before another starts.
namespace tilecalc::sim {

inline constexpr size_t kPipes = 7;

constexpr size_t index_of(Pipe pipe) { return static_cast<size_t>(pipe); }

inline std::string_view to_text(Pipe pipe) {
  constexpr std::array<std::string_view, kPipes> kNames = {"S", "V", "MTE2", "MTE3", "MTE1", "M", "FIX"};
  return kNames.at(index_of(pipe));
}

/// For each pipe of a core, how many of its instructions have ended. One more entry, at `kRecordedFlag`, is the step of
/// the time model that the clock stands for, counted from 1.
using Clock = std::array<uint32_t, kPipes + 1>;
inline constexpr size_t kRecordedFlag = kPipes;

/// A clock for each core. Those beyond its end are zero.
using CoreClocks = std::vector<Clock>;

inline void catch_up(Clock& clock, const Clock& other) {
  for (size_t entry = 0; entry < clock.size(); ++entry) clock[entry] = std::max(clock[entry], other[entry]);
}

inline void catch_up(CoreClocks& clocks, const CoreClocks& others) {
  clocks.resize(std::max(clocks.size(), others.size()));
  for (size_t core = 0; core < others.size(); ++core) catch_up(clocks[core], others[core]);
}

enum class Touch : uint8_t { kNone, kRead, kWrite, kAtomic };

/// One instruction's use of some bytes.
struct Access {
  uint32_t time = 0;  // the instruction's number in its pipe
  Site site = 0;
  uint32_t core = 0;
  Pipe pipe = Pipe::kS;
  Touch touch = Touch::kNone;
  bool is_cached = false;  // it goes through the scalar unit's cache

  bool exists() const { return touch != Touch::kNone; }
  bool operator==(const Access&) const = default;
};

class CoreRecorder;

/// What each pipe of one core has waited for.
class Clocks {
 public:
  /// Each wait is passed on to `recorder`, unless that is null.
  explicit Clocks(CoreRecorder* recorder = nullptr) : recorder_(recorder) {}

  /// Starts an instruction, and returns its time. Scalar accesses share a time until something has waited for them.
  uint32_t issue(Pipe pipe) {
    if (pipe == Pipe::kS) return issued_[0] + 1;
    inherit(pipe);
    return ++issued_[index_of(pipe)];
  }

  /// Returns what has ended once the pipe has done all that it has been given.
  Clock release(Pipe pipe);
  void acquire(Pipe pipe, const Clock& clock);
  void order(Pipe earlier, Pipe later);

  /// The same for the unit flag, under which the two instructions overlap.
  void order_by_fractals(Pipe earlier, Pipe later);

  /// Has a pipe wait for one earlier access of this core, and for none that came after that.
  void order(const Access& earlier, Pipe later);

  void order_all();

  /// Like `release`, with what this core knows of the others. `core` is its number.
  CoreClocks release_to_cores(Pipe pipe, size_t core);

  /// The scalar pipe does the waiting for other cores, so this holds for all that follows.
  void acquire_from_cores(const CoreClocks& clocks, size_t core);

  /// Returns true if `earlier` is sure to have ended before `now` starts, or if it is the same instruction.
  bool precedes(const Access& earlier, const Access& now) const {
    const size_t pipe = index_of(earlier.pipe);
    if (earlier.core != now.core) return earlier.core < others_.size() && earlier.time <= others_[earlier.core][pipe];
    if (earlier.pipe == now.pipe && (now.pipe == Pipe::kS || earlier.time == now.time)) return true;
    return earlier.time <= known_[index_of(now.pipe)][pipe];
  }

 private:
  // The scalar pipe issues every instruction, so what it has waited for precedes them all. Its own accesses do not.
  void inherit(Pipe pipe) { catch_up(known_[index_of(pipe)], known_[0]); }

  /// `release` without the recorder.
  Clock clock_of(Pipe pipe);

  CoreRecorder* recorder_;
  Clock issued_{};
  std::array<Clock, kPipes> known_{};
  CoreClocks others_;
};

}  // namespace tilecalc::sim
