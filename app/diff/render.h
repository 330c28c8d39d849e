#pragma once

#include <string>

#include "app/common/console.h"
#include "lib/analysis/diff/diff.h"

namespace tilecalc::app {

/// What a person is told beside the changes.
struct DiffFrame {
  std::string first;  // the flags that make each side
  std::string second;
  std::string_view noun;  // "case" or "point"
  const RunOptions* run;  // null unless both sides were run
  std::vector<std::string> notes;
};

std::string diff_text(const Diff& diff, const DiffFrame& frame, const Console& console);

/// Its length has a bound, however many points differ.
std::string diff_markdown(const Diff& diff, const DiffFrame& frame);

}  // namespace tilecalc::app
