#include "ops/elementwise/rules.h"

namespace tilecalc::elementwise {

void check_runs(FieldCheck& check, const RunOfCore& run_of, bool moves_whole_blocks) {
  const Plan& plan = check.plan();
  const int64_t elements = check.request().input(0).shape.elements();
  check.fits({elements});
  if (!check.is_valid()) return;
  const int64_t last_block_end = align_up(elements, plan.block_size / element_size(plan.dtype));
  int64_t end = 0;
  for (int64_t core = 0; core < plan.block_dim; ++core) {
    const TileRun run = run_of(core);
    const Range own = run.elements();
    if (own.size == 0) continue;
    if (run.tiles.tail > run.tiles.inner) {
      check.warn(Hazard::kUbOverflow, "the last tile of core {} has {} elements, and the buffers hold {}", core,
                 run.tiles.tail, run.tiles.inner);
    }
    if (own.begin != end) {
      check.warn(own.begin > end ? Hazard::kUnwrittenOutput : Hazard::kWrongResult,
                 "core {} starts at element {}, and the core before it ends at {}", core, own.begin, end);
    }
    if (own.end() > (moves_whole_blocks ? last_block_end : elements)) {
      check.warn(own.end() > last_block_end ? Hazard::kOutOfBounds : Hazard::kTailOverrun,
                 "core {} takes the elements {} to {}, and x has {}", core, own.begin, own.end() - 1, elements);
    }
    end = own.end();
  }
  if (end < elements) check.warn(Hazard::kUnwrittenOutput, "the last core ends at element {} of {}", end, elements);
}

}  // namespace tilecalc::elementwise
