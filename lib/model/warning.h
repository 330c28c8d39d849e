#pragma once

#include <cstdint>
#include <optional>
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
};

/// A plugin's code gave no answer. Unlike any other warning, that is a finding without `--strict`.
constexpr bool is_host_failure(Hazard hazard) { return hazard == Hazard::kHostCrash || hazard == Hazard::kHostTimeout; }

/// The code that users see, such as "ub_overflow".
std::string_view to_text(Hazard hazard);
std::string_view meaning_of(Hazard hazard);
std::optional<Hazard> parse_hazard(std::string_view code);
Names hazard_codes();

/// Appends the codes of a list with commas, or throws an error that gives the nearest known one.
void read_hazards(std::string_view text, std::vector<Hazard>& hazards);

struct Warning {
  Hazard hazard;
  Message message;
};

using Warnings = std::vector<Warning>;

/// Null if there is none.
const Warning* host_failure_among(const Warnings& warnings);

template <class... Args>
void warn(Warnings& warnings, Hazard hazard, fmt::format_string<const Args&...> format, const Args&... args) {
  warnings.push_back({.hazard = hazard, .message = Message(format, args...)});
}

}  // namespace tilecalc
