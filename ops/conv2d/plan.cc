#include "ops/conv2d/plan.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "lib/base/numbers.h"
#include "ops/cube/problem.h"

namespace tilecalc::conv2d {
namespace {

using cube::kAccumulatorBytes;
using cube::kFractalRowBytes;
using cube::kFractalRows;

constexpr int64_t kMostChannels = 128;   // of a tile
constexpr int64_t kMostPositions = 256;  // of a tile

struct Tile {
  int64_t channels;
  int64_t rows;
  int64_t columns;
  int64_t steps;

  int64_t positions() const { return rows * columns; }
};

/// What a tile takes of each memory, in one mode.
class Budget {
 public:
  Budget(Mode mode, const Forward& problem, const Platform& platform)
      : mode_(mode), problem_(problem), platform_(platform) {}

  /// A mode that loads pixels needs all the taps of a channel block at once.
  int64_t least_steps() const { return mode_ == Mode::kDma ? 1 : problem_.taps(); }
  Tile least_tile() const {
    return {.channels = kFractalRows, .rows = 1, .columns = kFractalRows, .steps = least_steps()};
  }

  int64_t input_bytes(const Tile& tile) const {
    return saturating_multiply(kFractalRowBytes * (tile.steps / least_steps()), pixels(tile));
  }
  /// Elsewhere the weights go straight to L0B.
  int64_t weight_bytes(const Tile& tile) const {
    return platform_.soc == Soc::kAscend950 ? kFractalRowBytes * tile.channels * tile.steps : 0;
  }
  int64_t bias_bytes(const Tile& tile) const { return tile.channels * problem_.bias_size(); }
  int64_t l1_bytes(const Tile& tile) const {
    return saturating_add(input_bytes(tile), weight_bytes(tile) + bias_bytes(tile));
  }

  bool fits_l1(const Tile& tile) const { return l1_bytes(tile) <= platform_.l1_offered(); }
  bool fits_l0(const Tile& tile) const {
    return kFractalRowBytes * tile.positions() <= platform_.l0a_size &&
           kFractalRowBytes * tile.channels <= platform_.l0b_size &&
           kAccumulatorBytes * tile.positions() * tile.channels <= platform_.l0c_size;
  }

  /// Raises one figure of a tile that fits, in whole units and up to `most`, as far as it still does.
  void raise(Tile& tile, int64_t Tile::* figure, int64_t unit, int64_t most) const {
    const auto counts = std::views::iota(int64_t{1}, (most / unit) + 1);
    const auto too_many = std::ranges::partition_point(counts, [&](int64_t count) {
      tile.*figure = count * unit;
      return fits_l1(tile) && fits_l0(tile);
    });
    tile.*figure = static_cast<int64_t>(too_many - counts.begin()) * unit;
  }

 private:
  int64_t pixels(const Tile& tile) const {
    const Axis& height = problem_.height;
    const Axis& width = problem_.width;
    if (mode_ == Mode::kDma) return tile.columns;
    if (mode_ == Mode::kHw) return saturating_multiply(height.span(tile.rows), width.span(tile.columns));
    return saturating_multiply(height.span((tile.columns / width.output) + 2), width.input);
  }

  Mode mode_;
  const Forward& problem_;
  const Platform& platform_;
};

Axis spread(Axis axis) {
  axis.input = ((axis.input - 1) * axis.stride) + 1;
  axis.pad_before = axis.window() - 1 - axis.pad_before;
  axis.pad_after = axis.window() - 1 - axis.pad_after + axis.output_padding;
  axis.stride = 1;
  return axis;
}

bool is_dense(const Case& request, size_t input) {
  const auto& given = request.inputs[input];
  if (!given || !given->strides) return true;
  const Shape shape = request.input(input).shape;
  const Integers& strides = *given->strides;
  const Integers dense = row_major_strides(shape);
  for (size_t axis = 0; axis < shape.rank(); ++axis) {
    if (shape[axis] > 1 && strides[axis] != dense[axis]) return false;
  }
  return true;
}

int64_t copied_bytes(const Case& request, const Problem& problem, Path path) {
  constexpr int64_t kAlignment = 512;
  int64_t bytes = 0;
  for (const size_t input : {kX, kWeight, kBias}) {
    if (!request.inputs[input]) continue;
    const TensorType given = request.input(input);
    const Dtype wanted = input == kBias ? problem.bias.value_or(given.dtype) : problem.dtype;
    const bool is_readable = (input == kX && path == Path::kDiscontinuous) || is_dense(request, input);
    if (given.dtype != wanted || !is_readable) {
      bytes += align_up(given.shape.elements() * element_size(wanted), kAlignment);
    }
  }
  return bytes;
}

std::optional<Refusal> unless_mode_suits(Mode mode, const Forward& problem, const Platform& platform,
                                         const Budget& budget) {
  if (mode == Mode::kDma) {
    if (platform.ub_offered() < cube::kFractalBytes) {
      return decline("gathering takes {} bytes of UB, and {} are offered", cube::kFractalBytes, platform.ub_offered());
    }
  } else if (problem.exceeds_load3d_limits()) {
    return decline("{}", kLoad3dLimits);
  } else if (problem.exceeds_kernel_area()) {
    return decline("{} taps of {} channels exceed the window loader's 65535", problem.taps(),
                   cube::fractal_depth(problem.dtype));
  }
  if (mode == Mode::kM && problem.splits_width) return decline("the route splits W");
  Tile tested = budget.least_tile();
  if (mode == Mode::kHw && platform.soc == Soc::kAscend950) tested.rows = ceil_div(kFractalRows, problem.width.output);
  if (!budget.fits_l1(tested)) {
    return decline("the least tile takes {} bytes of L1, and {} are offered", budget.l1_bytes(tested),
                   platform.l1_offered());
  }
  if (!budget.fits_l0(budget.least_tile())) {
    return reject("the least tile takes 512 bytes of L0A, 512 of L0B and 1024 of L0C, and there are {}, {} and {}",
                  platform.l0a_size, platform.l0b_size, platform.l0c_size);
  }
  if (platform.cube_cores == 0) return reject("the platform has no cube cores");
  return std::nullopt;
}

Tiling describe(const Forward& problem) {
  const Axis& height = problem.height;
  const Axis& width = problem.width;
  return {.batch = problem.batch,
          .groups = problem.groups,
          .ci = problem.in_channels / problem.groups,
          .co = problem.out_channels / problem.groups,
          .hi = height.input,
          .wi = width.input,
          .ho = height.output,
          .wo = width.output,
          .kh = height.taps,
          .kw = width.taps,
          .strideH = height.stride,
          .strideW = width.stride,
          .dilationH = height.dilation,
          .dilationW = width.dilation,
          .padTop = height.pad_before,
          .padLeft = width.pad_before,
          .insertH = problem.row_spacing,
          .insertW = problem.column_spacing};
}

void share_out(Mode mode, int64_t cores, Tiling& tiling) {
  const auto [pairs, channels, rows, columns] =
      choose_blocks({.pairs = tiling.batch * tiling.groups,
                     .channels = ceil_div(tiling.co, kFractalRows),
                     .rows = tiling.grid_rows(mode),
                     .columns = ceil_div(tiling.grid_columns(mode), kFractalRows)},
                    cores);
  tiling.batchDim = pairs.outer;
  tiling.nDim = channels.outer;
  tiling.hDim = rows.outer;
  tiling.wDim = columns.outer;
  tiling.singleBatch = pairs.inner;
  tiling.singleN = channels.inner * kFractalRows;
  tiling.singleH = rows.inner;
  tiling.singleW = columns.inner * kFractalRows;
}

void choose_tile(const Budget& budget, int64_t steps, const Platform& platform, Tiling& tiling) {
  Tile tile = budget.least_tile();
  budget.raise(tile, &Tile::channels, kFractalRows, std::min(tiling.singleN, kMostChannels));
  budget.raise(tile, &Tile::columns, kFractalRows, std::min(tiling.singleW, kMostPositions));
  budget.raise(tile, &Tile::rows, 1, std::min(tiling.singleH, kMostPositions / tile.columns));
  budget.raise(tile, &Tile::steps, budget.least_steps(), steps);
  tiling.nL1 = tiling.nL0 = tile.channels;
  tiling.hL1 = tile.rows;
  tiling.wL1 = tile.columns;
  tiling.kL1 = tile.steps;
  tiling.mL0 = tile.positions();
  tiling.kL0 = std::min({tile.steps, platform.l0a_size / (kFractalRowBytes * tile.positions()),
                         platform.l0b_size / (kFractalRowBytes * tile.channels)});
  tiling.aL1Bytes = budget.input_bytes(tile);
  tiling.bL1Bytes = budget.weight_bytes(tile);
  tiling.biasL1Bytes = budget.bias_bytes(tile);
}

int64_t type_digit(Dtype dtype) {
  if (dtype == Dtype::kFloat16) return 0;
  return dtype == Dtype::kBfloat16 ? 1 : 2;
}

}  // namespace

BlockAxes<Range> Tiling::share_of(Mode mode, int64_t block) const {
  const auto take = [&](int64_t blocks, int64_t single, int64_t extent) {
    const int64_t index = std::exchange(block, block / blocks) % blocks;
    return Range{.begin = index * single, .size = single}.within({.size = extent});
  };
  const Range columns = take(wDim, singleW, grid_columns(mode));
  const Range rows = take(hDim, singleH, grid_rows(mode));
  const Range channels = take(nDim, singleN, co);
  return {.pairs = take(batchDim, singleBatch, batch * groups), .channels = channels, .rows = rows, .columns = columns};
}

Key Key::of(uint64_t number) {
  return {.transposed = number / 1000 != 0,
          .has_bias = number / 100 % 10 != 0,
          .type = static_cast<int64_t>(number / 10 % 10),
          .mode = static_cast<Mode>(number % 10)};
}

uint64_t Key::number() const {
  return (transposed ? 1000 : 0) + (has_bias ? 100 : 0) + (10 * type) + static_cast<int64_t>(mode);
}

bool has_key(Mode mode, uint64_t number) {
  constexpr int64_t kTypes = 3;
  const Key key = Key::of(number);
  return key.number() == number && key.mode == mode && key.type < kTypes;
}

Forward forward_problem(const Case& request, const Problem& problem, const Routing& routing) {
  Forward forward{routing.path == Path::kTransposedSwapHw ? problem.with_axes_swapped() : problem, 1, 1,
                  routing.splits_width(), copied_bytes(request, problem, routing.path)};
  if (problem.transposed) {
    forward.row_spacing = forward.height.stride;
    forward.column_spacing = forward.width.stride;
    forward.height = spread(forward.height);
    forward.width = spread(forward.width);
  }
  return forward;
}

Attempt attempt(Mode mode, const Forward& problem, const Platform& platform) {
  const Budget budget(mode, problem, platform);
  if (const auto refusal = unless_mode_suits(mode, problem, platform, budget)) return *refusal;
  Tiling tiling = describe(problem);
  share_out(mode, platform.cube_cores, tiling);
  choose_tile(budget, tiling.steps(problem.dtype), platform, tiling);
  const Key key{.transposed = problem.transposed,
                .has_bias = problem.bias.has_value(),
                .type = type_digit(problem.dtype),
                .mode = mode};
  return Plan{.key = key.number(),
              .block_dim = tiling.batchDim * tiling.nDim * tiling.hDim * tiling.wDim,
              .workspace_size = platform.system_workspace() + problem.copied_bytes,
              .data = tiling,
              .options = {.bias = problem.bias}};
}

Stages stages(const Plan& plan) {
  const auto tiling = plan.data.as<Tiling>();
  Stage stage{.name = "main",
              .buffers = {{"input", tiling.aL1Bytes, 1, Memory::kL1},
                          {"weights", tiling.bL1Bytes, 1, Memory::kL1},
                          {"bias", tiling.biasL1Bytes, 1, Memory::kL1},
                          {"input block", kFractalRowBytes * tiling.mL0 * tiling.kL0, 1, Memory::kL0a},
                          {"weight block", kFractalRowBytes * tiling.nL0 * tiling.kL0, 1, Memory::kL0b},
                          {"accumulator", kAccumulatorBytes * tiling.mL0 * tiling.nL0, 1, Memory::kL0c}}};
  if (Key::of(plan.key).mode == Mode::kDma) stage.buffers.push_back({"gathered rows", cube::kFractalBytes});
  return {stage};
}

}  // namespace tilecalc::conv2d
