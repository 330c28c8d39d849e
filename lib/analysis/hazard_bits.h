// A set of hazards as an integer, with one bit for each `Hazard`.
#pragma once

#include <cstdint>
#include <vector>

#include "lib/base/json/value.h"
#include "lib/model/warning.h"

namespace tilecalc {

/// The hazard that fails no run. `tune` accepts it, and a map sets it apart, since it would hide the rest.
inline constexpr Hazard kHarmlessHazard = Hazard::kTailOverrun;

constexpr uint64_t bit_of(Hazard hazard) { return uint64_t{1} << static_cast<unsigned>(hazard); }
uint64_t hazard_bits(const Warnings& warnings);

// These two keep the order of the enum.
std::vector<Hazard> hazards_in(uint64_t bits);
Names hazard_names(uint64_t bits);

/// Returns the codes in alphabetical order, as an `expect` holds them.
json::Array sorted_codes(uint64_t bits);

}  // namespace tilecalc
