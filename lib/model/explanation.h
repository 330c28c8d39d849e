#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lib/model/estimate.h"
#include "lib/model/execution.h"
#include "lib/model/outline.h"

namespace tilecalc {

/// Consecutive cores with equal shares.
struct CoreGroup {
  int64_t first;
  int64_t count;
  int64_t work;  // the elements of each core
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
  int64_t least;  // the bytes if nothing moved twice, and nothing passed through the workspace
};

/// What a plan amounts to. Why it was chosen is in the `Result`. Every total stops at the largest int64.
struct Explanation {
  std::vector<TemplateArgument> key{};
  int64_t cores = 0;  // how many run the kernel
  std::vector<Sharing> sharings{};
  size_t principal = 0;
  std::vector<MemoryUse> memory{};
  std::vector<WorkspaceSection> workspace{};
  std::vector<Transfer> transfers{};
  Transfer total{.tensor = "total", .moved = 0, .least = 0};
  std::vector<std::string> remarks{};
  std::optional<std::vector<std::string>> log{};  // of the operator's code, if that has one
  bool knows_traffic = true;                      // false if `transfers` and `total` say nothing
  std::optional<Estimate> estimate{};
  std::vector<RunProblem> problems{};          // that a run for this explanation has met, apart from notes
  std::shared_ptr<const KernelTrace> trace{};  // holds the names of the buffers, if they come from a run
};

}  // namespace tilecalc
