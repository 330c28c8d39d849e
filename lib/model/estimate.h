#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lib/base/system/encoding.h"

// An estimate of a kernel's time on the device. `lib/timing/` makes it. All times are microseconds.
namespace tilecalc {

/// Each runs its own instructions in order, while the others run theirs.
enum class CorePipe : uint8_t { kScalar, kVector, kMte2, kMte3, kMte1, kCube, kFixpipe };

inline constexpr size_t kCorePipes = 7;

/// In the order in which data flows through them.
inline constexpr std::array kPipesInFlow = {CorePipe::kScalar,  CorePipe::kMte2,   CorePipe::kMte1, CorePipe::kCube,
                                            CorePipe::kFixpipe, CorePipe::kVector, CorePipe::kMte3};

inline std::string_view to_text(CorePipe pipe) {
  constexpr std::array<std::string_view, kCorePipes> kNames = {"scalar", "vector", "mte2",   "mte3",
                                                               "mte1",   "cube",   "fixpipe"};
  return kNames.at(static_cast<size_t>(pipe));
}

/// Two estimates that differ by less than this share are a tie.
inline constexpr double kEstimateNoise = 0.15;

/// One instruction on a pipe, or `count` of them that keep it `busy` for some of the time.
struct Span {
  CorePipe pipe = CorePipe::kScalar;
  double begin = 0;
  double end = 0;
  double busy = 0;
  double count = 1;
  uint64_t label = 0;  // a position in the timeline's labels
  TILECALC_MESSAGE(pipe, begin, end, busy, count, label)
};

/// What one core does, or each of several that do the same.
struct Track {
  std::string name;
  bool is_cube = false;
  double end = 0;
  std::vector<Span> spans{};  // those of one pipe are in order, and do not overlap
  TILECALC_MESSAGE(name, is_cube, end, spans)
};

struct SpanLabel {
  std::string name;
  std::string place{};  // such as "add.cpp:42"
  TILECALC_MESSAGE(name, place)
};

struct Timeline {
  std::vector<Track> tracks{};
  std::vector<SpanLabel> labels{};
  TILECALC_MESSAGE(tracks, labels)
};

struct PipeTime {
  CorePipe pipe = CorePipe::kScalar;
  double busy = 0;
  TILECALC_MESSAGE(pipe, busy)
};

/// A plain reason why a kernel is slower than it could be.
struct Cause {
  std::string code;
  std::string message;
  TILECALC_MESSAGE(code, message)
};

struct Estimate {
  std::optional<double> microseconds{};  // if there is none, `unchecked` says why
  double launch = 0;                     // the part of it that passes before any core starts
  std::string bound{};                   // a pipe, "gm" or "l2"
  std::vector<PipeTime> pipes{};         // those that the slowest core of each kind uses
  std::vector<Cause> causes{};
  std::vector<std::string> unchecked{};  // each continues "no device timing covers "
  Timeline timeline{};
  TILECALC_MESSAGE(microseconds, launch, bound, pipes, causes, unchecked, timeline)

  bool is_checked() const { return microseconds && unchecked.empty(); }
};

}  // namespace tilecalc
