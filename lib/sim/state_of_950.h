#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "lib/sim/interface/copies.h"
#include "lib/sim/sites.h"

namespace tilecalc::sim {

/// The last store of a vector function to some bytes of one block of UB.
struct RecentStore {
  const void* source = nullptr;  // the register
  uint64_t period = 0;
  uint32_t bytes = 0;  // a bit for each
  Site site = 0;
};

/// A register's load whose checks wait until an instruction uses the register.
struct PendingLoad {
  const void* target;
  uint64_t address;
  int64_t bytes;
  std::string_view name;
  Site site;
  std::optional<Site> unordered_store;
  bool is_masked_out = false;  // an instruction has taken the register under an empty mask
};

/// What the 950's instructions leave behind for later ones.
struct StateOf950 {
  // The bits of `CTRL`.
  static constexpr uint64_t kFloatsOverflow = uint64_t{1} << 48U;
  static constexpr uint64_t kKeepsNan = uint64_t{1} << 50U;
  static constexpr uint64_t kIntegersSaturate = uint64_t{1} << 53U;
  static constexpr uint64_t kCastsWrap = uint64_t{1} << 59U;
  static constexpr uint64_t kOverrulesCasts = uint64_t{1} << 60U;

  /// The manual has floats saturate after a reset, but a kernel starts with them overflowing, as on 910B.
  static constexpr uint64_t kFirstControl = kOverrulesCasts | kFloatsOverflow;

  bool has(uint64_t bit) const { return (control & bit) != 0; }

  uint64_t control = kFirstControl;
  int64_t squeezed_offset = 0;
  int64_t squeezed_bytes = 0;
  std::array<CopyLoops, 3> loops{};  // for each way of a copy

  int32_t function_depth = 0;
  uint64_t period = 1;  // a vector function starts a new one, and so does a barrier in it
  std::vector<RecentStore> stores{};
  std::vector<PendingLoad> pending_loads{};
};

}  // namespace tilecalc::sim
