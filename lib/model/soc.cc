#include "lib/model/soc.h"

#include <algorithm>
#include <array>

#include "lib/base/numbers.h"
#include "lib/model/atlas_product.h"

namespace tilecalc {
namespace {

constexpr SocFacts other_family(std::string_view name, int64_t system_workspace = 2 * kMiB) {
  return {.name = name, .default_part = {}, .reserved_bytes = 0, .system_workspace = system_workspace, .aliases = {}};
}

// In the order of the enum.
constexpr auto kSocs = std::to_array<SocFacts>({
    {"Ascend910B", "Ascend910B1", 256, 16 * kMiB, "a2 atlasa2 2201 dav2201"},
    {"Ascend910_93", "Ascend910_9391", 256, 16 * kMiB, "a3 atlasa3 910c"},
    {"Ascend950", "Ascend950PR_9599", 0, 16 * kMiB, "a5 950pr 950dt 91095 910d 3510 dav3510 arch35"},
    {"Ascend910", "Ascend910A", 0, 2 * kMiB, "1001 dav1001 atlastrainingseries"},
    {"Ascend310P", "Ascend310P1", 0, 2 * kMiB, "2002 dav2002 atlasinferenceseries"},
    {"Ascend310B", "Ascend310B1", 0, 2 * kMiB, "3002 dav3002 atlas200i/500a2"},
    other_family("Ascend031"),
    other_family("Ascend035"),
    other_family("Ascend310"),
    other_family("Ascend350", 16 * kMiB),
    other_family("Ascend610"),
    other_family("Ascend610Lite"),
    other_family("AS31XM1"),
    other_family("BS9SX1A"),
    other_family("BS9SX2A"),
    other_family("Hi3796CV300CS"),
    other_family("Hi3796CV300ES"),
    other_family("Kirin9030"),
    other_family("KirinX90"),
    other_family("MC32DM11A"),
    other_family("MC61AM21A"),
    other_family("MC62"),
    other_family("SD3403"),
    other_family("other"),
});

constexpr size_t kFamiliesWithParts = static_cast<size_t>(Soc::kAscend310B) + 1;

std::optional<Soc> find_soc(std::string_view spelling, size_t first, size_t end) {
  const std::string name = fold_chip_name(spelling);
  for (size_t index = first; index < end && !name.empty(); ++index) {
    const SocFacts& facts = kSocs[index];
    if (fold_chip_name(facts.name) == name || std::ranges::count(split(facts.aliases, " "), name) > 0) {
      return static_cast<Soc>(index);
    }
  }
  return std::nullopt;
}

}  // namespace

const SocFacts& facts_of(Soc soc) { return kSocs[static_cast<size_t>(soc)]; }

std::string fold_chip_name(std::string_view name) {
  const std::string folded = fold_name(name);
  std::string_view rest = folded;
  drop_prefix(rest, "ascend");
  return std::string(rest);
}

std::optional<Soc> parse_soc(std::string_view spelling) {
  if (const auto soc = find_soc(spelling, 0, kFamiliesWithParts)) return soc;
  const AtlasProduct* product = find_product(spelling);
  return product != nullptr ? find_soc(product->family, 0, kFamiliesWithParts) : std::nullopt;
}

Names soc_names() { return names_of(std::span(kSocs).first(kFamiliesWithParts)); }

std::optional<Soc> parse_other_soc(std::string_view spelling) {
  return find_soc(spelling, kFamiliesWithParts, kSocs.size());
}

Soc unlisted_soc() { return static_cast<Soc>(kSocs.size() - 1); }

}  // namespace tilecalc
