#include "lib/model/soc.h"

#include <algorithm>
#include <array>

#include "lib/base/numbers.h"

namespace tilecalc {
namespace {

// In the order of the enum.
constexpr auto kSocs = std::to_array<SocFacts>({
    {"Ascend910B", "Ascend910B1", 256, 16 * kMiB, "a2 atlasa2 2201 dav2201"},
    {"Ascend910_93", "Ascend910_9391", 256, 16 * kMiB, "a3 atlasa3"},
    {"Ascend950", "Ascend950PR_9599", 0, 16 * kMiB, "a5 950pr 950dt 91095 910d 3510 dav3510 arch35"},
    {"Ascend910", "Ascend910A", 0, 2 * kMiB, "1001 dav1001 atlastrainingseries"},
    {"Ascend310P", "Ascend310P1", 0, 2 * kMiB, "2002 dav2002 atlasinferenceseries"},
    {"Ascend310B", "Ascend310B1", 0, 2 * kMiB, "3002 dav3002 atlas200i/500a2"},
});

}  // namespace

const SocFacts& facts_of(Soc soc) { return kSocs[static_cast<size_t>(soc)]; }

std::string fold_chip_name(std::string_view name) {
  const std::string folded = fold_name(name);
  std::string_view rest = folded;
  drop_prefix(rest, "ascend");
  return std::string(rest);
}

std::optional<Soc> parse_soc(std::string_view spelling) {
  const std::string name = fold_chip_name(spelling);
  for (size_t index = 0; index < kSocs.size(); ++index) {
    const SocFacts& facts = kSocs[index];
    if (fold_chip_name(facts.name) == name || std::ranges::count(split(facts.aliases, " "), name) > 0) {
      return static_cast<Soc>(index);
    }
  }
  return std::nullopt;
}

Names soc_names() { return names_of(kSocs); }

}  // namespace tilecalc
