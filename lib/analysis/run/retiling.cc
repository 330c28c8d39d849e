#include "lib/analysis/run/retiling.h"

#include <algorithm>

#include "lib/tiling/tile.h"

namespace tilecalc {
namespace {

bool have_one_plan(const Result& left, const Result& right) {
  return left.plan && right.plan && left.plan->key == right.plan->key &&
         left.plan->block_dim == right.plan->block_dim &&
         std::ranges::equal(left.plan->data.bytes(), right.plan->data.bytes());
}

}  // namespace

std::vector<Retiling> other_tilings(const Case& request, const Result& result) {
  constexpr int64_t kOddCores = 7;  // few extents divide by it, so it leaves a tail
  const Platform& own = request.platform;
  std::vector<Retiling> others;
  Case unedited = request;
  unedited.edits = {};
  if (result.is_edited()) {
    Retiling chosen{.flags = "the case without its edits", .result = tile(unedited)};
    if (chosen.result.plan && !have_one_plan(chosen.result, result)) others.push_back(std::move(chosen));
  }
  for (const auto& [cores, ub_size] : {std::pair<int64_t, int64_t>(1, own.ub_size),
                                       {kOddCores, own.ub_size},
                                       {own.vector_cores, align_down(own.ub_size / 2, kLargestBlockSize)}}) {
    Case changed = unedited;
    Platform& platform = changed.platform;
    platform.built_in = false;
    platform.vector_cores = std::min(cores, own.vector_cores);
    platform.cube_cores = std::min(cores, own.cube_cores);
    platform.ub_size = ub_size;
    Retiling other{.flags = ub_size != own.ub_size ? fmt::format("--set ub_size={}", ub_size)
                                                   : fmt::format("--set vector_cores={} --set cube_cores={}",
                                                                 platform.vector_cores, platform.cube_cores),
                   .result = tile(changed)};
    const auto is_same = [&](const Retiling& known) { return have_one_plan(known.result, other.result); };
    if (other.result.plan && !have_one_plan(other.result, result) && std::ranges::none_of(others, is_same)) {
      others.push_back(std::move(other));
    }
  }
  return others;
}

}  // namespace tilecalc
