#include "ops/conv2d/conv2d.h"

#include <algorithm>
#include <utility>

#include "lib/base/numbers.h"
#include "lib/exec/launch.h"
#include "ops/conv2d/kernel/convolve.h"
#include "ops/cube/problem.h"

namespace tilecalc::conv2d {
namespace {

using cube::kFractalRowBytes;

struct Tensors {
  Global x;
  Global weight;
  Global bias;
  Global y;
};

struct Buffers {
  Buffer input;
  Buffer weights;
  Buffer bias;
  Buffer input_block;
  Buffer weight_block;
  Buffer accumulator;
  const Buffer* gathered_rows;  // in `Mode::kDma` only
};

/// A core's share of one axis, in tiles.
struct Walk {
  int64_t first;
  Split tiles;

  /// Takes this axis's digit from a number that counts along the axes, the innermost first.
  Range take(int64_t& ordinal) const {
    return tiles[std::exchange(ordinal, ordinal / tiles.outer) % tiles.outer].shifted(first);
  }
};

class TileWalker {
 public:
  TileWalker(Core& core, const Tiling& tiling, const Plan& plan, const Buffers& buffers, const Tensors& tensors)
      : core_(core),
        tiling_(tiling),
        plan_(plan),
        key_(Key::of(plan.key)),
        buffers_(buffers),
        tensors_(tensors),
        walks_(share()) {
    for (const auto& [value, field] : {std::pair(tiling.groups, "groups"),
                                       {tiling.ci, "ci"},
                                       {tiling.hi, "hi"},
                                       {tiling.wi, "wi"},
                                       {tiling.kh, "kh"},
                                       {tiling.kw, "kw"},
                                       {tiling.strideH, "strideH"},
                                       {tiling.strideW, "strideW"},
                                       {tiling.dilationH, "dilationH"},
                                       {tiling.dilationW, "dilationW"},
                                       {tiling.insertH, "insertH"},
                                       {tiling.insertW, "insertW"},
                                       {tiling.kL1, "kL1"},
                                       {tiling.kL0, "kL0"}}) {
      core.positive(value, field);
    }
    if (key_.mode != Mode::kDma && tiling.kL1 % tiling_.taps() != 0) {
      core.stop(Hazard::kWrongResult, Message("core {} loads whole channel blocks of {} steps, and kL1 is {}",
                                              core.index(), tiling_.taps(), tiling.kL1));
    }
  }

  int64_t tiles() const {
    return walks_.pairs.tiles.outer * walks_.channels.tiles.outer * walks_.rows.tiles.outer *
           walks_.columns.tiles.outer;
  }

  void check(int64_t ordinal) {
    const Range columns = walks_.columns.take(ordinal);
    const Range rows = walks_.rows.take(ordinal);
    const Range channels = walks_.channels.take(ordinal);
    const int64_t pair = walks_.pairs.take(ordinal).begin;
    const int64_t group = pair % tiling_.groups;
    account(channels.size, rows, columns);

    const int64_t inputs = tiling_.ci * tiling_.stored_height() * tiling_.stored_width();
    const int64_t weights = tiling_.ci * tiling_.co * tiling_.taps();
    core_.load(tensors_.x, {.offset = pair * inputs, .length = inputs});
    core_.load(tensors_.weight, {.offset = group * weights, .length = weights});
    if (const auto dtype = plan_.options.bias; key_.has_bias && dtype) {
      core_.hold(buffers_.bias, channels.size * element_size(*dtype));
      core_.load(tensors_.bias, Region::of(channels.shifted(group * tiling_.co)));
    }
    const int64_t plane = tiling_.ho * tiling_.wo;
    core_.store(tensors_.y,
                {.offset = (((pair * tiling_.co) + channels.begin) * plane) + (rows.begin * tiling_.wo) + columns.begin,
                 .length = columns.size,
                 .rows = {.count = rows.size, .stride = tiling_.wo},
                 .planes = {.count = channels.size, .stride = plane}});
  }

 private:
  BlockAxes<Walk> share() {
    core_.positive(tiling_.wDim, "wDim");
    core_.positive(tiling_.hDim, "hDim");
    core_.positive(tiling_.nDim, "nDim");
    core_.positive(tiling_.batchDim, "batchDim");
    const auto [pairs, channels, rows, columns] = tiling_.share_of(key_.mode, core_.index());
    const auto walk = [](Range mine, int64_t tile) {
      return Walk{.first = mine.begin, .tiles = Split::by_size(mine.size, tile)};
    };
    return {.pairs = walk(pairs, 1),
            .channels = walk(channels, core_.positive(tiling_.nL1, "nL1")),
            .rows = walk(rows, core_.positive(tiling_.hL1, "hL1")),
            .columns = walk(columns, core_.positive(tiling_.wL1, "wL1"))};
  }

  /// The pixels of one channel block that L1 holds for a rectangle of the grid.
  int64_t pixels_in_l1(Range rows, Range columns) const {
    const auto height = [&](Range outputs) { return tiling_.rows_under(outputs).within({.size = tiling_.hi}).size; };
    if (key_.mode == Mode::kHw) return height(rows) * tiling_.columns_under(columns).within({.size = tiling_.wi}).size;
    return height(rows_of_run(columns, tiling_.wo)) * tiling_.wi;
  }

  /// Checks the tile's first run of steps, and that run's first block, against their buffers: later ones are no larger.
  void account(int64_t channels, Range rows, Range columns) {
    const int64_t positions = rows.size * columns.size;
    const int64_t run = std::min(tiling_.kL1, tiling_.steps(plan_.dtype));
    const int64_t block = std::min(tiling_.kL0, run);
    if (key_.mode == Mode::kDma) {
      core_.hold(*buffers_.gathered_rows, kFractalRowBytes * std::min(positions, cube::kFractalRows));
      core_.hold(buffers_.input, kFractalRowBytes * positions * run);
    } else {
      core_.hold(buffers_.input, kFractalRowBytes * pixels_in_l1(rows, columns) * (run / tiling_.taps()));
    }
    if (tiling_.bL1Bytes != 0) core_.hold(buffers_.weights, kFractalRowBytes * channels * run);
    core_.hold(buffers_.input_block, kFractalRowBytes * positions * block);
    core_.hold(buffers_.weight_block, kFractalRowBytes * channels * block);
    core_.hold(buffers_.accumulator, cube::kAccumulatorBytes * positions * channels);
    if (std::max(positions, channels) > kLongestTileSide) {
      core_.stop(Hazard::kL0Overflow,
                 Message("core {} has a tile of {} positions by {} channels, which is not computed", core_.index(),
                         positions, channels));
    }
  }

  Core& core_;
  const Tiling& tiling_;
  const Plan& plan_;
  Key key_;
  const Buffers& buffers_;
  const Tensors& tensors_;
  BlockAxes<Walk> walks_;
};

/// For a plan whose shares do not make up the output, so that what no core writes stays as it is.
void convolve_share(const Operands& operands, Mode mode, int64_t core, const Launch& launch) {
  const Tiling& tiling = operands.tiling;
  const BlockAxes<Range> share = tiling.share_of(mode, core);
  if (share.rows.size == 0) return;
  for_each_row(share.pairs, tiling.groups, [&](int64_t sample, Range groups) {
    const auto compute = [&](Range rows, Range columns) {
      convolve(operands, {{.begin = sample, .size = 1}, groups, share.channels, rows, columns}, launch);
    };
    if (mode == Mode::kHw) return compute(share.rows, share.columns);
    for_each_row(share.columns, tiling.wo, [&](int64_t row, Range columns) { compute({row, 1}, columns); });
  });
}

}  // namespace

void kernel(Launch& launch, const Plan& plan) {
  const auto tiling = plan.data.as<Tiling>();
  const Key key = Key::of(plan.key);
  const Stage& stage = launch.stage("main");
  const Tensors tensors{
      .x = launch.input(kX), .weight = launch.input(kWeight), .bias = launch.input(kBias), .y = launch.output(0)};
  const Buffers buffers{.input = stage.buffer("input"),
                        .weights = stage.buffer("weights"),
                        .bias = stage.buffer("bias"),
                        .input_block = stage.buffer("input block"),
                        .weight_block = stage.buffer("weight block"),
                        .accumulator = stage.buffer("accumulator"),
                        .gathered_rows = key.mode == Mode::kDma ? &stage.buffer("gathered rows") : nullptr};
  launch.run(stage, [&](Core& core) {
    TileWalker walker(core, tiling, plan, buffers, tensors);
    for (int64_t tile = 0, tiles = walker.tiles(); tile < tiles; ++tile) walker.check(tile);
  });
  if (launch.has_stopped()) return;

  // The device's tiles would leave this machine's vectors half empty, and copy the same operands again and again.
  const Operands operands{.tiling = tiling,
                          .transposed = key.transposed,
                          .x = tensors.x.readable,
                          .weight = tensors.weight.readable,
                          .bias = tensors.bias.readable,
                          .bias_dtype = key.has_bias ? plan.options.bias : std::nullopt,
                          .y = tensors.y.writable};
  const int64_t elements = saturating_product({tiling.batch, tiling.groups, tiling.co, tiling.ho, tiling.wo});
  if (elements == tensors.y.elements && launch.has_covered(0)) {
    return convolve(operands, {{0, tiling.batch}, {0, tiling.groups}, {0, tiling.co}, {0, tiling.ho}, {0, tiling.wo}},
                    launch);
  }
  for (int64_t core = 0; core < launch.cores(); ++core) convolve_share(operands, key.mode, core, launch);
}

}  // namespace tilecalc::conv2d
