#pragma once

#include "lib/model/explanation.h"
#include "lib/model/operator.h"

namespace tilecalc {

/// Works out the cores' shares, the memories and the traffic, as far as the operator can tell them. The cost grows with
/// the number of cores, and not with the tensors.
Explanation explain(const Case& request, const Result& result, Timing timing = Timing::kNone);

std::vector<Sharing> sharings_of(const Outline& outline, int64_t cores);

/// Returns true if the block dim counts cube cores, and false if it counts vector cores.
bool counts_cube_cores(const Operator& op, const Plan& plan);

/// Gives the JSON of a result the key `explain`, in place of any that it has.
void add_explanation(json::Value& row, const Case& request, const Result& result, Timing timing);

/// The estimate costs more than the rest of an explanation, so only a key within it asks for it.
inline Timing timing_for(std::string_view key) {
  return key.starts_with("explain.estimate") ? Timing::kEstimate : Timing::kNone;
}

/// The most that any of the keys asks for, so that one explanation serves them all.
Timing timing_for(std::span<const std::string> keys);

}  // namespace tilecalc
