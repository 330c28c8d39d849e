#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "lib/analysis/sweep/filter.h"

namespace tilecalc::app {

struct SweepOptions {
  std::vector<AxisText> axes;
  std::vector<Condition> conditions;
  bool csv = false;
  bool cases = false;
  bool cover = false;
  std::vector<std::string> pinned;
  std::string html_path;
  int64_t max_points = 1'000'000'000;

  bool prints_cases() const { return cases || cover; }
};

}  // namespace tilecalc::app
