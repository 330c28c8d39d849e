#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "lib/base/text.h"

namespace tilecalc {

/// A family of chips. It decides which tiling code runs and what that code is offered.
enum class Soc : uint8_t { kAscend910B, kAscend91093, kAscend950, kAscend910, kAscend310P, kAscend310B };

struct SocFacts {
  std::string_view name;
  std::string_view default_part;
  int64_t reserved_bytes;  // how much of UB, and of L1, tiling is not offered
  int64_t system_workspace;
  std::string_view aliases;  // each as `fold_chip_name` gives it, with spaces between them
};

const SocFacts& facts_of(Soc soc);
inline std::string_view to_text(Soc soc) { return facts_of(soc).name; }

/// The form in which names of chips are compared: "Ascend910_93" becomes "91093".
std::string fold_chip_name(std::string_view name);

std::optional<Soc> parse_soc(std::string_view spelling);
Names soc_names();

}  // namespace tilecalc
