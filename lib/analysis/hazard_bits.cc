#include "lib/analysis/hazard_bits.h"

#include <algorithm>

#include "lib/analysis/bits.h"

namespace tilecalc {

uint64_t hazard_bits(const Warnings& warnings) {
  uint64_t bits = 0;
  for (const Warning& warning : warnings) bits |= bit_of(warning.hazard);
  return bits;
}

std::vector<Hazard> hazards_in(uint64_t bits) {
  std::vector<Hazard> hazards;
  for_each_bit(bits, [&](size_t position) { hazards.push_back(static_cast<Hazard>(position)); });
  return hazards;
}

Names hazard_names(uint64_t bits) {
  Names names;
  for (const Hazard hazard : hazards_in(bits)) names.push_back(to_text(hazard));
  return names;
}

json::Array sorted_codes(uint64_t bits) {
  Names codes = hazard_names(bits);
  std::ranges::sort(codes);
  return json::array_of(codes);
}

}  // namespace tilecalc
