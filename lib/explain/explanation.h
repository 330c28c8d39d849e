#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lib/model/case.h"
#include "lib/model/result.h"
#include "lib/tiling/outline.h"

namespace tilecalc {

/// Consecutive cores with equal shares.
struct CoreGroup {
  int64_t first;
  int64_t count;
  int64_t work;  // elements of each
  int64_t tiles;
};

struct Sharing {
  Division division;
  std::vector<CoreGroup> groups;  // every core that is launched, idle or not
};

/// What one stage reserves of one memory.
struct MemoryUse {
  Memory memory;
  std::string_view stage;
  int64_t used;
  int64_t capacity;  // as offered to tiling
  std::vector<Buffer> buffers;
};

struct Transfer {
  std::string_view tensor;
  int64_t moved;  // bytes
  int64_t least;  // if nothing moved twice, or by way of the workspace
};

/// What a plan amounts to. Why it was chosen is in the `Result`. Every total stops at the largest int64.
struct Explanation {
  std::vector<KeyPart> key{};
  int64_t cores = 0;  // that run the kernel
  std::vector<Sharing> sharings{};
  size_t principal = 0;
  std::vector<MemoryUse> memory{};
  std::vector<WorkspacePart> workspace{};
  std::vector<Transfer> transfers{};
  Transfer total{.tensor = "total", .moved = 0, .least = 0};
  std::vector<std::string> remarks{};
  std::optional<std::vector<std::string>> log{};  // of a plugin's code, whose kernel and traffic are not known
};

/// As `tile`, but a plugin's code logs at every level even if the case was not read for that.
Result tile_to_explain(const Case& request);

/// Without a plan it has nothing but a plugin's log. Its cost grows with the cores, and not with the tensors.
Explanation explain(const Case& request, const Result& result);

}  // namespace tilecalc
