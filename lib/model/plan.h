#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "lib/model/dtype.h"
#include "lib/model/soc.h"
#include "lib/model/stage.h"
#include "lib/model/tiling_data.h"

namespace tilecalc {

class Launch;
struct Outline;
struct Plan;

/// A template parameter, as the tiling key carries it.
struct TemplateArgument {
  std::string_view name;
  int64_t value;
  std::string_view meaning{};
};

/// One way to tile an operator: all of it that does not depend on the operator's own problem type.
struct Strategy {
  std::string_view name;
  std::string_view summary;
  std::optional<Soc> shipped_for{};  // if CANN tiles for chips that it has no kernel for
  bool reads_block_size;
  bool (*has_key)(uint64_t key);  // no other strategy of the operator has the same
  const Layout& (*layout)();
  Stages (*stages)(const Plan&);
  void (*kernel)(Launch&, const Plan&);
  Outline (*outline)(const Plan&);

  /// Null if the key is one number, and packs nothing. It takes any key.
  std::vector<TemplateArgument> (*template_arguments)(uint64_t key) = nullptr;

  /// Beside a block's cube core. If there are any, the kernel runs on them.
  int64_t vector_cores_of_block = 0;
};

/// For `Strategy::has_key`.
template <uint64_t... kKeys>
constexpr bool key_among(uint64_t key) {
  return ((key == kKeys) || ...);
}

/// What a cube kernel is compiled with, beside its type.
struct KernelOptions {
  std::optional<Dtype> bias{};
  bool transpose_a = false;
  bool transpose_b = false;
};

/// What the host hands to the device, and what the kernel is compiled with. Buffers and kernels see nothing else.
struct Plan {
  uint64_t key = 0;
  int64_t block_dim = 0;
  int64_t workspace_size = 0;    // unsigned in CANN, and so in results: one that wraps can be negative here
  int64_t kernel_workspace = 0;  // how much of the workspace, at its end, is the kernel's own
  std::optional<int64_t> schedule_mode{};
  TilingData data;
  KernelOptions options{};

  /// What only the search could see, and no audit of its outcome can. `choose_strategy` moves these to the result.
  Warnings search_warnings{};

  // `choose_strategy` fills in these three.
  const Strategy* strategy = nullptr;
  Dtype dtype = Dtype::kFloat32;
  int64_t block_size = 0;

  /// That run the kernel.
  int64_t cores() const { return block_dim * std::max<int64_t>(strategy->vector_cores_of_block, 1); }
};

}  // namespace tilecalc
