#include "lib/tiling/audit.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "lib/base/numbers.h"
#include "lib/tiling/field_check.h"

namespace tilecalc {
namespace {

/// Blocks beyond the cores wait for their turn. That is sound unless they all have to run at once.
void check_users_cores(const Platform& platform, const Plan& plan, KernelKind kind, Warnings& warnings) {
  const bool is_vector = kind == KernelKind::kVector;
  const std::string_view figure = is_vector ? "vector_cores" : "cube_cores";
  const int64_t cores = is_vector ? platform.vector_cores : platform.cube_cores;
  if (plan.block_dim <= cores) return;
  if (plan.block_dim > kMostBlocks) {
    warn(warnings, Hazard::kMissingCores, "block_dim is {}, and a launch has at most {} blocks", plan.block_dim,
         kMostBlocks);
  } else if (kind == KernelKind::kMixed || plan.schedule_mode == 1 || cores == 0) {
    const std::string_view cause = kind == KernelKind::kMixed ? "; a mixed kernel's blocks must all run at once"
                                                              : "; schedule mode 1 starts all blocks at once";
    warn(warnings, Hazard::kMissingCores, "block_dim is {}, and {} is {}{}", plan.block_dim, figure, cores,
         cores == 0 ? std::string_view() : cause);
  }
}

}  // namespace

void audit(const Case& request, Result& result) {
  if (!result.plan) return;
  const Plan& plan = *result.plan;
  const Strategy& strategy = *plan.strategy;
  const Platform& platform = request.platform;
  Warnings& warnings = result.warnings;

  // Results list the operator's own findings first, and then those of the search.
  Warnings of_search = std::exchange(warnings, {});
  request.op->audit(request, plan, result.outputs, warnings);
  std::ranges::move(of_search, std::back_inserter(warnings));

  if (const auto stages = is_unusable(result) ? std::nullopt : request.op->stages(plan)) {
    MemoryBytes& peak = result.peak.emplace();
    for (const Stage& stage : *stages) {
      std::ranges::transform(peak, check_capacity(stage, platform, warnings), peak.begin(), std::ranges::max);
    }
  }
  check_cores(request, plan, warnings);
  if (strategy.shipped_for && platform.soc != strategy.shipped_for) {
    warn(warnings, Hazard::kNotShipped, "CANN ships this kernel for {}, not for {}", *strategy.shipped_for,
         platform.soc);
  }
  if (platform.block_size != kCannBlockSize && strategy.ignores_block_size) {
    warn(warnings, Hazard::kBlockSizeIgnored, "block_size is {}, but {} does not read it and tiles as for {}",
         platform.block_size, strategy.name, kCannBlockSize);
  }
}

void check_cores(const Case& request, const Plan& plan, Warnings& warnings) {
  if (plan.kernel_kind) return check_users_cores(request.platform, plan, *plan.kernel_kind, warnings);
  if (request.op->kind != CoreKind::kCube) return;
  const auto check = [&](std::string_view kind, int64_t used, int64_t present) {
    if (used <= present) return;
    warn(warnings, Hazard::kMissingCores, "block_dim {} needs {}_cores to be {}, and it is {}", plan.block_dim, kind,
         used, present);
  };
  check("cube", plan.block_dim, request.platform.cube_cores);
  check("vector", saturating_multiply(plan.block_dim, plan.strategy->vector_cores_of_block),
        request.platform.vector_cores);
}

}  // namespace tilecalc
