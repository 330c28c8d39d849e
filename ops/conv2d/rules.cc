#include <algorithm>

#include "lib/base/numbers.h"
#include "lib/tiling/field_check.h"
#include "ops/conv2d/plan.h"
#include "ops/cube/problem.h"

namespace tilecalc::conv2d {
namespace {

void check_tile(FieldCheck& check, const Tiling& tiling, Mode mode) {
  check.whole_fractals({tiling.nL1, tiling.wL1, tiling.mL0, tiling.nL0}, cube::kFractalRows);
  const int64_t positions = saturating_multiply(std::min({tiling.hL1, tiling.singleH, tiling.grid_rows(mode)}),
                                                std::min({tiling.wL1, tiling.singleW, tiling.grid_columns(mode)}));
  const int64_t channels = std::min({tiling.nL1, tiling.singleN, tiling.co});
  if (positions > tiling.mL0 || channels > tiling.nL0) {
    check.warn(Hazard::kL0Overflow, "a tile has {} positions by {} channels, and L0 is reserved for {} by {}",
               positions, channels, tiling.mL0, tiling.nL0);
  }
  if (mode != Mode::kDma && tiling.kL1 % tiling.taps() != 0) {
    check.warn(Hazard::kWrongResult, "L1 takes whole channel blocks of {} steps, and kL1 is {}", tiling.taps(),
               tiling.kL1);
  }
}

}  // namespace

void rules(FieldCheck& check) {
  const Plan& plan = check.plan();
  const auto tiling = plan.data.as<Tiling>();
  check.locate(&tiling);
  // The window finds its pixels from these fields, inside images that are checked only as a whole.
  check.unchanged(&tiling.batch, &tiling.insertW, Hazard::kInvalidTiling);
  if (!check.counts(
          {tiling.batchDim, tiling.nDim, tiling.hDim, tiling.wDim, tiling.singleBatch, tiling.singleN, tiling.singleH,
           tiling.singleW, tiling.nL1, tiling.hL1, tiling.wL1, tiling.kL1, tiling.mL0, tiling.nL0, tiling.kL0},
          {tiling.padTop, tiling.padLeft})) {
    return;
  }
  check.fits({tiling.batch, tiling.groups, tiling.co, tiling.ho, tiling.wo});
  check.fits({plan.block_dim, std::max({tiling.singleBatch, tiling.singleN, tiling.singleH, tiling.singleW})});
  check.fits({tiling.mL0, tiling.nL0});
  check.fits({std::max(tiling.mL0, tiling.nL0), tiling.kL0});
  if (!check.is_valid()) return;

  const Mode mode = Key::of(plan.key).mode;
  Key wanted = Key::of(plan.unedited->key);
  wanted.mode = mode;
  if (plan.key != wanted.number()) {
    check.warn(Hazard::kWrongResult, "the key is {}, and in this mode the case needs {}", plan.key, wanted.number());
  }
  const int64_t blocks = saturating_product({tiling.batchDim, tiling.nDim, tiling.hDim, tiling.wDim});
  if (plan.block_dim > blocks) {
    check.warn(Hazard::kWrongResult, "block_dim is {}, so the blocks from {} on repeat the shares of earlier ones",
               plan.block_dim, blocks);
  }
  check_tile(check, tiling, mode);
}

}  // namespace tilecalc::conv2d
