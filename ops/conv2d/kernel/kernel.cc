#include "ops/conv2d/conv2d.h"

#include <algorithm>
#include <vector>

#include "lib/exec/launch.h"
#include "lib/model/convert.h"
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

  void compute(int64_t ordinal) {
    const Range columns = walks_.columns.take(ordinal);
    const Range rows = walks_.rows.take(ordinal);
    const Range channels = walks_.channels.take(ordinal);
    const int64_t pair = walks_.pairs.take(ordinal).begin;
    const int64_t group = pair % tiling_.groups;
    find_lines(rows, columns);
    account(channels.size, rows.size * columns.size);

    const int64_t plane = tiling_.ho * tiling_.wo;
    const Region outputs{
        .offset = (((pair * tiling_.co) + channels.begin) * plane) + (rows.begin * tiling_.wo) + columns.begin,
        .length = columns.size,
        .rows = {.count = rows.size, .stride = tiling_.wo},
        .planes = {.count = channels.size, .stride = plane}};
    const int64_t inputs = tiling_.ci * tiling_.stored_height() * tiling_.stored_width();
    const int64_t weights = tiling_.ci * tiling_.co * tiling_.taps();
    const GroupData data{.x = core_.load(tensors_.x, {.offset = pair * inputs, .length = inputs}),

                         .weight = core_.load(tensors_.weight, {.offset = group * weights, .length = weights}),

                         .transposed = key_.transposed};
    const OutputTile tile{.channels = channels,
                          .lines = lines_,
                          .bias = load_bias(channels.shifted(group * tiling_.co)),
                          .y = core_.store(tensors_.y, outputs)};
    if (!convolve_directly(tiling_, data, tile)) convolve_unfolded(tiling_, data, tile);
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

  /// From a rectangle of the grid to rows of the output.
  void find_lines(Range rows, Range columns) {
    lines_.clear();
    if (key_.mode == Mode::kHw) {
      for (int64_t row = rows.begin; row < rows.end(); ++row) lines_.push_back({.row = row, .columns = columns});
    } else {
      for_each_row(columns, tiling_.wo,
                   [&](int64_t row, Range piece) { lines_.push_back({.row = row, .columns = piece}); });
    }
  }

  /// The pixels of one channel block that L1 holds for the tile.
  int64_t pixels_in_l1() const {
    const Range rows{.begin = lines_.front().row, .size = std::ssize(lines_)};
    const int64_t height = tiling_.rows_under(rows).within({.size = tiling_.hi}).size;
    if (key_.mode == Mode::kM) return height * tiling_.wi;
    return height * tiling_.columns_under(lines_.front().columns).within({.size = tiling_.wi}).size;
  }

  /// Checks the tile's first run of steps, and that run's first block, against their buffers: later ones are no larger.
  /// This machine then sums all the steps as one.
  void account(int64_t channels, int64_t positions) {
    const int64_t run = std::min(tiling_.kL1, ceil_div(tiling_.ci, cube::fractal_depth(plan_.dtype)) * tiling_.taps());
    const int64_t block = std::min(tiling_.kL0, run);
    if (key_.mode == Mode::kDma) {
      core_.hold(*buffers_.gathered_rows, kFractalRowBytes * std::min(positions, cube::kFractalRows));
      core_.hold(buffers_.input, kFractalRowBytes * positions * run);
    } else {
      core_.hold(buffers_.input, kFractalRowBytes * pixels_in_l1() * (run / tiling_.taps()));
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

  std::span<const float> load_bias(Range channels) {
    const auto dtype = plan_.options.bias;
    if (!key_.has_bias || !dtype) return {};
    core_.hold(buffers_.bias, channels.size * element_size(*dtype));
    std::vector<double> values(channels.size);
    read_doubles(core_.load(tensors_.bias, Region::of(channels)), values);
    round_to(*dtype, values);
    bias_.assign(values.begin(), values.end());
    return bias_;
  }

  Core& core_;
  const Tiling& tiling_;
  const Plan& plan_;
  Key key_;
  const Buffers& buffers_;
  const Tensors& tensors_;
  BlockAxes<Walk> walks_;
  std::vector<Line> lines_;
  std::vector<float> bias_;
};

}  // namespace

void kernel(Launch& launch, const Plan& plan) {
  const auto tiling = plan.data.as<Tiling>();
  const Stage& stage = launch.stage("main");
  const Tensors tensors{
      .x = launch.input(kX), .weight = launch.input(kWeight), .bias = launch.input(kBias), .y = launch.output(0)};
  const Buffers buffers{
      .input = stage.buffer("input"),
      .weights = stage.buffer("weights"),
      .bias = stage.buffer("bias"),
      .input_block = stage.buffer("input block"),
      .weight_block = stage.buffer("weight block"),
      .accumulator = stage.buffer("accumulator"),
      .gathered_rows = Key::of(plan.key).mode == Mode::kDma ? &stage.buffer("gathered rows") : nullptr};
  launch.run_in_portions(stage, [&](Core& core, Portion portion) {
    TileWalker walker(core, tiling, plan, buffers, tensors);
    const Range tiles = portion.of(walker.tiles());
    for (int64_t tile = tiles.begin; tile < tiles.end(); ++tile) walker.compute(tile);
  });
}

}  // namespace tilecalc::conv2d
