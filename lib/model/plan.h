#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "lib/model/dtype.h"
#include "lib/model/stage.h"
#include "lib/model/tiling_data.h"

namespace tilecalc {

/// No launch has more blocks.
inline constexpr int64_t kMostBlocks = 65535;

/// The value of one of a kernel's template parameters, as the tiling key carries it.
struct TemplateArgument {
  std::string_view name;
  int64_t value;
  std::string_view meaning{};
};

/// One of an operator's ways to tile a case, which CANN calls a tiling template.
struct Strategy {
  std::string_view name;
  std::string_view summary;
  std::optional<Soc> shipped_for{};   // the only family that has its kernel, if CANN also tiles for others
  bool ignores_block_size = false;    // it tiles for blocks of 32 bytes, whatever the platform says
  int64_t vector_cores_of_block = 0;  // beside a block's cube core. If there are any, the kernel runs on them
};

/// What a cube kernel is compiled with, beside its type.
struct KernelOptions {
  std::optional<Dtype> bias{};
  bool transpose_a = false;
  bool transpose_b = false;
  bool a_is_nz = false;
  bool b_is_nz = false;
};

/// The cores that a block of a user's kernel takes, as far as the host code reveals it.
enum class KernelKind : uint8_t { kVector, kCube, kMixed };

/// What the host code hands to the device, and what the kernel is compiled with. It is plain data, and all that a
/// kernel and the statement of its buffers get to see.
struct Plan {
  uint64_t key = 0;
  int64_t block_dim = 0;
  int64_t workspace_size = 0;    // unsigned in CANN and in results, so a size that has wrapped is negative here
  int64_t kernel_workspace = 0;  // how much of the workspace, at its end, is the kernel's own
  std::optional<int64_t> schedule_mode{};
  bool presets_outputs = false;  // `SetNeedAtomic`: each output that has an `InitValue` starts with it
  TilingData data;
  uint64_t stated_data_size = 0;  // as a user's code set it, which may be more than CANN's buffer lets `data` hold
  KernelOptions options{};
  std::optional<KernelKind> kernel_kind{};  // of a user's plan. A built-in's follows from its operator and strategy

  /// Hazards of the search itself, which no audit of the plan could find. `choose_strategy` moves these to the result.
  Warnings search_warnings{};

  // `choose_strategy` fills in these three.
  const Strategy* strategy = nullptr;
  Dtype dtype = Dtype::kFloat32;
  int64_t block_size = 0;

  /// The plan as the operator chose it, if the case has edited this one.
  std::shared_ptr<const Plan> unedited{};

  /// How many cores run the kernel.
  int64_t cores() const { return block_dim * std::max<int64_t>(strategy->vector_cores_of_block, 1); }
};

}  // namespace tilecalc
