#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "lib/base/text.h"

namespace tilecalc {

/// A family of chips. It decides which tiling code runs and what that code is offered. Higher values stand for
/// CANN's other families, which have no built-in part and come only from a profile.
enum class Soc : uint8_t { kAscend910B, kAscend91093, kAscend950, kAscend910, kAscend310P, kAscend310B };

struct SocFacts {
  std::string_view name;
  std::string_view default_part;  // empty for the other families
  int64_t reserved_bytes;         // how much of UB, and of L1, tiling is not offered
  int64_t system_workspace;
  std::string_view aliases;  // each as `fold_chip_name` gives it, with spaces between them
};

const SocFacts& facts_of(Soc soc);
inline std::string_view to_text(Soc soc) { return facts_of(soc).name; }

/// The form in which names of chips are compared: "Ascend910_93" becomes "91093".
std::string fold_chip_name(std::string_view name);

/// These two know only the families that have built-in parts. A product's name, such as "Atlas 800I A2", is taken too.
std::optional<Soc> parse_soc(std::string_view spelling);
Names soc_names();

inline bool has_parts(Soc soc) { return !facts_of(soc).default_part.empty(); }

/// Finds one of the other families. "other" names the one that stands for every family that is not listed.
std::optional<Soc> parse_other_soc(std::string_view spelling);
Soc unlisted_soc();

}  // namespace tilecalc
