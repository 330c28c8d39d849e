#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lib/model/case.h"

namespace tilecalc::fuzz {

/// `take` accepts any bytes. It may throw an `Error`; any other exception, like a crash, is a fault.
struct Target {
  std::string_view name;
  void (*take)(std::string_view input);
  std::vector<std::string> seeds;
};

std::span<const Target> targets();

Case case_of_shorthand(std::string_view line);

/// Tiles, explains and prints a case, and runs it if it is small. It throws a `logic_error` for a wrong result.
void exercise(const Case& request, bool is_known_small = false);

/// The bytes choose an operator, a platform and extents, with a liking for the extremes.
void take_tiling(std::string_view input);

/// The bytes choose one of `cases_of_strategies`, some fields of its tiling, and other values for them.
void take_edits(std::string_view input);

/// Returns small cases in shorthand that reach every strategy of the built-in operators.
std::span<const std::string_view> cases_of_strategies();

}  // namespace tilecalc::fuzz
