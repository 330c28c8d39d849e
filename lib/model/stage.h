#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "lib/model/platform.h"
#include "lib/model/warning.h"

namespace tilecalc {

inline constexpr int64_t kDoubleBuffer = 2;

/// A reservation in a core's unified buffer (UB).
struct Buffer {
  std::string_view name;
  int64_t bytes;  // of one copy, which is what a tile must fit
  int64_t copies = 1;
};

/// The buffers that a core holds at one time. The overflow warning and the run both read this one statement.
struct Stage {
  std::string_view name;
  std::vector<Buffer> buffers;

  const Buffer& buffer(std::string_view buffer_name) const;

  /// Stops at the largest int64.
  int64_t bytes() const;
};

using Stages = std::vector<Stage>;

/// Warns if the stage reserves more than the platform offers.
void check_capacity(const Stage& stage, const Platform& platform, Warnings& warnings);

}  // namespace tilecalc
