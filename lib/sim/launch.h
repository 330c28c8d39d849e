#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "lib/model/estimate.h"
#include "lib/model/execution.h"
#include "lib/sim/interface/operands.h"

// What the engine is asked to run, and what it answers. Both cross from one process to another.
namespace tilecalc::sim {

/// How far past a tensor's end an access may go before it is a failure, and so how much memory must lie there.
inline constexpr int64_t kSlackBytes = 512;

/// A tensor's offset in the shared file is a multiple of this, which is the largest size of a page.
inline constexpr int64_t kFileAlignment = 65536;

/// An output whose shape the kernel computes has this many 64-bit words for it, of which the first is its rank.
inline constexpr int64_t kShapeWords = 9;

/// `kShapes` is the tensor to which a kernel writes the shapes that it computes. `kAllocation` is what a program has
/// allocated. The engine makes the last two itself.
enum class Role : uint8_t { kInput, kOutput, kShapes, kAllocation, kWorkspace, kConstant };

struct LaunchTensor {
  std::string name;
  Role role = Role::kInput;
  std::vector<int64_t> shape{};
  int64_t bytes = 0;
  int64_t element_bytes = 1;
  bool is_optional = false;
  int64_t file_offset = 0;
  std::optional<int64_t> initial_offset{};  // of an output that starts with values, which are there in the file
  std::optional<int64_t> shape_slot{};      // of an output whose shape the kernel computes
  TILECALC_MESSAGE(name, role, shape, bytes, element_bytes, is_optional, file_offset, initial_offset, shape_slot)
};

/// One of the kernel's arguments before the workspace. Without tensors, it is null.
struct Argument {
  bool is_list = false;
  std::vector<uint64_t> tensors{};
  TILECALC_MESSAGE(is_list, tensors)
};

/// The values are those of `__NPU_ARCH__`.
enum class Architecture : uint16_t { k910B = 2201, k950 = 3510 };

struct Launch {
  Architecture architecture = Architecture::k910B;
  int64_t block_dim = 1;
  int32_t block_cubes = 0;  // the cores of a block, unless the kernel declares its type
  int32_t block_vectors = 1;
  int64_t cube_cores = 0;
  int64_t vector_cores = 1;
  int64_t ub_size = 0;
  int64_t ub_offered = 0;
  int64_t l1_size = 0;
  int64_t l1_offered = 0;
  int64_t l0a_size = 0;
  int64_t l0b_size = 0;
  int64_t l0c_size = 0;
  int64_t bt_size = 0;
  int64_t workspace_size = 0;
  int64_t system_workspace = 0;
  uint64_t key = 0;
  bool starts_together = false;  // the host has set schedule mode 1
  bool has_auto_sync = true;
  bool is_dry = false;  // the file is not used, and holds no values
  double time_limit = 0;
  Timing timing = Timing::kNone;
  std::vector<double> time_figures{};  // as in `timing::Figures`
  int64_t l2_size = 0;
  std::string tiling_data{};
  std::vector<LaunchTensor> tensors{};
  std::vector<Argument> arguments{};
  TILECALC_MESSAGE(architecture, block_dim, block_cubes, block_vectors, cube_cores, vector_cores, ub_size, ub_offered,
                   l1_size, l1_offered, l0a_size, l0b_size, l0c_size, bt_size, workspace_size, system_workspace, key,
                   starts_together, has_auto_sync, is_dry, time_limit, timing, time_figures, l2_size, tiling_data,
                   tensors, arguments)
};

/// A run gets the time of `--timeout` once more for each 16 MiB of its tensors.
inline double time_limit_for(int64_t bytes, double timeout) {
  const int64_t grants = 1 + (bytes >> 24);
  return timeout * static_cast<double>(grants);
}

inline std::string timeout_text(const Launch& launch) {
  return fmt::format("is still running after {:.3g} s; see --timeout", launch.time_limit);
}

struct Outcome {
  enum class End : uint8_t {
    kFinished,
    kStopped,      // at a problem
    kNeedsValues,  // a dry run cannot go on
    kRefused,      // for the reason in `refusal`
  };

  End end = End::kFinished;
  std::string refusal{};
  bool ends_process = false;  // the kernel has crashed or hung in it
  double seconds = 0;
  int64_t cores = 0;
  std::vector<RunProblem> problems{};
  std::vector<SourceLine> places{};  // those that `writers` refer to
  std::string printed{};
  std::vector<std::vector<Reservation>> stages{};  // a `TPipe` starts a new one when it is made or reset
  std::vector<TensorTrace> tensors{};              // those of the launch, and then the workspace
  std::optional<Estimate> estimate{};
  TILECALC_MESSAGE(end, refusal, ends_process, seconds, cores, problems, places, printed, stages, tensors, estimate)
};

}  // namespace tilecalc::sim
