#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "lib/model/soc.h"

namespace tilecalc {

/// The only block size that CANN's own host code sees.
inline constexpr int64_t kCannBlockSize = 32;
inline constexpr int64_t kLargestBlockSize = 512;

/// A figure of the time model that is not the usual one for a platform's name and soc.
struct TimeSetting {
  size_t figure;  // its position in `timing::Figures`
  double value;

  bool operator==(const TimeSetting&) const = default;
};

/// The chip that a case is tiled for. Sizes are physical bytes, of which tiling may be offered less.
struct Platform {
  std::string name;
  Soc soc = Soc::kAscend910B;
  int64_t cube_cores = 0;
  int64_t vector_cores = 0;
  int64_t ub_size = 0;
  int64_t l1_size = 0;
  int64_t l0a_size = 0;
  int64_t l0b_size = 0;
  int64_t l0c_size = 0;
  int64_t bt_size = 0;
  int64_t l2_size = 0;
  int64_t block_size = kCannBlockSize;
  int64_t vector_length = 0;
  int64_t reserved_bytes = 0;  // how much of UB, and of L1, tiling is not offered
  std::vector<TimeSetting> time_settings{};
  bool built_in = false;

  int64_t ub_offered() const { return std::max<int64_t>(0, ub_size - reserved_bytes); }
  int64_t l1_offered() const { return std::max<int64_t>(0, l1_size - reserved_bytes); }
  int64_t system_workspace() const { return facts_of(soc).system_workspace; }
  bool operator==(const Platform&) const = default;
};

/// One of the numbers that describe a platform, such as `ub_size`. A profile or `--set` can give each.
struct PlatformFigure {
  std::string_view name;
  int64_t Platform::* member;
  int64_t limit;
  bool is_size = true;
};

inline constexpr int64_t kMaxCores = 65536;
inline constexpr int64_t kMaxCoreMemory = INT32_MAX;

inline constexpr auto kPlatformFigures = std::to_array<PlatformFigure>({
    {"cube_cores", &Platform::cube_cores, kMaxCores, false},
    {"vector_cores", &Platform::vector_cores, kMaxCores, false},
    {"ub_size", &Platform::ub_size, kMaxCoreMemory},
    {"l1_size", &Platform::l1_size, kMaxCoreMemory},
    {"l0a_size", &Platform::l0a_size, kMaxCoreMemory},
    {"l0b_size", &Platform::l0b_size, kMaxCoreMemory},
    {"l0c_size", &Platform::l0c_size, kMaxCoreMemory},
    {"bt_size", &Platform::bt_size, kMaxCoreMemory},
    {"l2_size", &Platform::l2_size, INT64_MAX},  // the chip's, not a core's
    {"block_size", &Platform::block_size, kLargestBlockSize},
    {"vector_length", &Platform::vector_length, kMaxCoreMemory},
});

}  // namespace tilecalc
