#pragma once

#include <string>
#include <variant>
#include <vector>

#include "app/common/shared_flags.h"
#include "lib/analysis/sweep/space.h"

// A sweep's case, written with gaps for the values of its axes.
namespace tilecalc::app {

/// Text in pieces. A number is a gap for the value of that axis.
using Pattern = std::vector<std::variant<std::string, size_t>>;

/// Returns a command line that tiles any point or, if `run` is not null, runs it. A page fills in the gaps itself,
/// since it could not hold a whole command for each of its cells.
Pattern command_pattern(const Space& space, const CaseOptions& options, const RunOptions* run);

/// Returns what fills a gap of `command_pattern` for a value that is not an integer. An integer is written in decimal.
std::string gap_text(const Space& space, size_t axis, int64_t code);

/// Returns text such as "Round x=N,64:float16 on Ascend910B1 --set ub_size=64K", for a heading.
std::string case_text(const Space& space, const CaseOptions& options);

}  // namespace tilecalc::app
