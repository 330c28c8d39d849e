#pragma once

#include <string>
#include <vector>

#include "lib/formats/results/expectation.h"
#include "lib/model/operator.h"

namespace tilecalc {

/// Compares what two results decide: the status, route, strategy, key, block dim, workspace, schedule mode, fields,
/// outputs and warning codes. Messages are left out, since they move with the lines of a source. In each difference,
/// `expected` is the first result's value.
std::vector<Difference> differences_between(const Case& first_case, const Result& first, const Case& second_case,
                                            const Result& second);

/// The same for two plans alone, and for their structs alone. Padding does not count.
std::vector<Difference> differences_between(const Plan& first, const Plan& second);
std::vector<Difference> data_differences(const TilingData& first, const TilingData& second);

/// Formats a difference as in "block_dim: 48 -> 40".
std::string change_text(const Difference& difference);

}  // namespace tilecalc
