#pragma once

#include <span>

#include "lib/model/case.h"
#include "lib/model/result.h"

namespace tilecalc {

/// The operator's tiling, between the checks and the warnings that every operator shares. Pure, for a built-in.
Result tile(const Case& request);

/// The same for the leading cases of one plugin's operator, which is far quicker than one by one. It returns how many
/// it did, which is at least one.
size_t tile_some(std::span<const Case> requests, std::span<Result> results);

/// Warns if the blocks of a cube operator need cores that the platform lacks. A built-in vector operator's never do.
void check_cores(const Case& request, const Plan& plan, Warnings& warnings);

}  // namespace tilecalc
