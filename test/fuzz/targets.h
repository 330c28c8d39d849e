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

/// Tiles, explains and prints a case, and runs it if it is small. It throws a `logic_error` for a wrong result.
void exercise(const Case& request);

/// The bytes choose an operator, a platform and extents, with a liking for the extremes.
void take_tiling(std::string_view input);

}  // namespace tilecalc::fuzz
