#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lib/base/message.h"
#include "lib/base/text.h"

namespace tilecalc {

/// What can be unsound about a tiling. A result warns of it, and a run reports it as a problem.
enum class Hazard : uint8_t {
  kUbOverflow,
  kL1Overflow,
  kL0Overflow,
  kBtOverflow,
  kTailOverrun,
  kOutOfBounds,
  kUnwrittenOutput,
  kWrongResult,
  kMissingCores,
  kIntegerWrap,
  kNotShipped,
  kBlockSizeIgnored,
  kStrideLimit,
  kL1SizeIgnored,
  kUbUnderflow,
  kPaddingOverread,
  kNoModelPlan,
  kHostCrash,
  kHostTimeout,
  kHostError,
  kInvalidTiling,
  kOutputShape,
  kClosedSource,
  // Only the run of a user's kernel meets the rest.
  kUbReserved,
  kBufferOverrun,
  kMisaligned,
  kBadArgument,
  kUnsupportedType,
  kTruncated,
  kUninitialised,
  kScratchOverlap,
  kPipeRace,
  kNeedsAutoSync,
  kCoreRace,
  kSharedLine,
  kDeadlock,
  kNeedsScheduleMode,
  kQueueMisuse,
  kKernelCrash,
  kKernelTimeout,
};

/// Whether the operator's host code gave no answer. Unlike any other warning, that is a finding without `--strict`.
constexpr bool is_host_failure(Hazard hazard) { return hazard == Hazard::kHostCrash || hazard == Hazard::kHostTimeout; }

/// The code that users see, such as "ub_overflow".
std::string_view to_text(Hazard hazard);
std::string_view meaning_of(Hazard hazard);
std::optional<Hazard> parse_hazard(std::string_view code);
Names hazard_codes();

/// Appends the codes of a list with commas, or throws an error that gives the nearest known one.
void read_hazards(std::string_view text, std::vector<Hazard>& hazards);

/// What `--strict` and `--allow` say about warnings.
struct WarningPolicy {
  bool strict = false;
  std::vector<Hazard> allowed;

  bool allows(Hazard hazard) const { return std::ranges::count(allowed, hazard) > 0; }

  /// A crash or a timeout does not count here, because it is reported as a finding even without `--strict`.
  bool fails_strict(Hazard hazard) const { return strict && !is_host_failure(hazard) && !allows(hazard); }
};

struct Warning {
  Hazard hazard;
  Message message;
};

/// "ub_overflow: stage 'main' reserves …"
inline std::string to_text(const Warning& warning) {
  return fmt::format("{}: {}", warning.hazard, warning.message.text());
}

using Warnings = std::vector<Warning>;

/// Has a line for each warning that fails `--strict`.
std::vector<std::string> strict_failures(const Warnings& warnings, const WarningPolicy& policy);

bool has_warning(const Warnings& warnings, Hazard hazard);

/// Returns the crash or the timeout, or null if there was none.
const Warning* host_failure_among(const Warnings& warnings);

template <class... Args>
void warn(Warnings& warnings, Hazard hazard, fmt::format_string<const Args&...> format, const Args&... args) {
  warnings.push_back({.hazard = hazard, .message = Message(format, args...)});
}

}  // namespace tilecalc
