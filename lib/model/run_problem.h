#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "lib/base/system/encoding.h"
#include "lib/model/warning.h"

namespace tilecalc {

/// A failure fails a run, a warning does so under `--strict`, and a note never does.
enum class Severity : uint8_t { kNote, kWarning, kFailure };

std::string_view to_text(Severity severity);

/// A line of a kernel's source. Either member may be unknown, and is then empty or 0.
struct SourceLine {
  std::string file{};
  int64_t line = 0;
  TILECALC_MESSAGE(file, line)

  auto operator<=>(const SourceLine&) const = default;
};

/// Gives "add.cpp:42", without the folders.
std::string to_text(const SourceLine& place);

/// A hazard that a run has met. The message and the core are those of its first occurrence.
struct RunProblem {
  Hazard hazard = Hazard::kWrongResult;
  Severity severity = Severity::kFailure;
  std::string message{};
  SourceLine place{};
  std::optional<int64_t> core{};
  std::optional<int64_t> count{};
  SourceLine other_place{};  // such as the other access of a race
  std::optional<int64_t> other_core{};
  TILECALC_MESSAGE(hazard, severity, message, place, core, count, other_place, other_core)
};

/// Gives "pipe_race at add.cpp:42, core 3, 12 times: …", with as much of that as is known.
std::string to_text(const RunProblem& problem);

/// A built-in kernel's tail overrun is a note, and any other problem of it is a failure.
RunProblem problem_of(const Warning& warning);

/// Bytes of an output that one line of a kernel was the last to write, on one core.
struct WrittenRun {
  int64_t offset = 0;
  int64_t bytes = 0;
  int64_t core = 0;
  uint64_t place = 0;  // a position in a list of places
  TILECALC_MESSAGE(offset, bytes, core, place)
};

}  // namespace tilecalc
