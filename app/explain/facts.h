#pragma once

#include <string>
#include <vector>

#include "app/common/text_layout.h"
#include "lib/analysis/explain.h"

// The wording that explain's text and its HTML page share.
namespace tilecalc::app {

/// Tells how the tiling was chosen: the problem, the declined strategies, and then the plan or the rejection.
Facts decision_facts(const Case& request, const Result& result, const Explanation& explanation);

/// Lists the workspace, the bytes moved, and the strategy's remarks.
Facts cost_facts(const Result& result, const Explanation& explanation);

/// All the cores that have equal shares, adjacent or not.
struct LikeCores {
  CoreGroup first;
  std::string numbers;  // "0-68"
  std::string share;    // "14336 elements each, in 2 tiles"
};

/// Groups the cores by their shares. The groups are in the order of their first cores.
std::vector<LikeCores> like_cores(const Sharing& sharing);

/// Returns text such as "r1 32 x a 64, in tiles of up to 4 x 1".
std::string division_text(const Division& division);

/// Returns text such as "251904 of 253952 bytes (99.1%)".
std::string fill_text(const MemoryUse& use);

/// Returns text such as "2 x 41984", for two copies of a buffer.
std::string copies_text(const Buffer& buffer);

}  // namespace tilecalc::app
