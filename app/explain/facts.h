#pragma once

#include <string>
#include <vector>

#include "app/common/text_layout.h"
#include "lib/analysis/explain.h"

// The wording that the text and the page share.
namespace tilecalc::app {

/// From the folded problem to the key and the warnings, or to the rejection.
Facts decision_facts(const Case& request, const Result& result, const Explanation& explanation);

/// The workspace, the bytes moved, and the strategy's remarks.
Facts cost_facts(const Result& result, const Explanation& explanation);

/// All the cores that have equal shares, adjacent or not.
struct LikeCores {
  CoreGroup first;
  std::string numbers;  // "0-68"
  std::string share;    // "14336 elements each, in 2 tiles"
};

/// In the order of their first cores.
std::vector<LikeCores> like_cores(const Sharing& sharing);

/// "r1 32 x a 64, in tiles of 4 x 1"
std::string division_text(const Division& division);

/// "251904 of 253952 bytes (99.1%)"
std::string fill_text(const MemoryUse& use);

/// "2 x 41984"
std::string copies_text(const Buffer& buffer);

}  // namespace tilecalc::app
