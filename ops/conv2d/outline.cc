#include "ops/conv2d/conv2d.h"

#include "lib/base/numbers.h"
#include "lib/model/routine.h"
#include "ops/conv2d/plan.h"
#include "ops/cube/problem.h"

namespace tilecalc::conv2d {
namespace {

constexpr int64_t kMostVisitedTiles = 4096;

/// The tiles along one axis, through all the cores' shares of it.
class AxisTiles {
 public:
  AxisTiles(int64_t extent, int64_t share, int64_t tile)
      : shares_(Split::by_size(extent, share)), tile_(tile), tiles_of_share_(ceil_div(share, tile)) {}

  int64_t count() const { return ((shares_.outer - 1) * tiles_of_share_) + ceil_div(shares_.tail, tile_); }
  bool is_sampled() const { return count() > kMostVisitedTiles; }

  /// Of very many tiles, one stands for each run of them.
  template <class Measure>
  int64_t sum(Measure measure) const {
    int64_t total = 0;
    for (const Range run : Split::among(count(), kMostVisitedTiles)) {
      const int64_t index = run.begin + (run.size / 2);
      const Range share = shares_[index / tiles_of_share_];
      const Range tile = Split::by_size(share.size, tile_)[index % tiles_of_share_].shifted(share.begin);
      total = saturating_add(total, saturating_multiply(measure(tile), run.size));
    }
    return total;
  }

 private:
  Split shares_;
  int64_t tile_;
  int64_t tiles_of_share_;
};

/// How many of a range of the spread input are stored: neither padding nor inserted zeros.
int64_t stored_in(Range range, int64_t extent, int64_t spacing) {
  const Range inside = range.within({.size = extent});
  return ceil_div(inside.end(), spacing) - ceil_div(inside.begin, spacing);
}

/// Of one input channel, for one tile of output channels over the whole grid.
int64_t pixels_loaded(const Tiling& tiling, Mode mode, const AxisTiles& rows, const AxisTiles& columns) {
  const auto height = [&](Range outputs) { return stored_in(tiling.rows_under(outputs), tiling.hi, tiling.insertH); };
  const auto width = [&](Range outputs) { return stored_in(tiling.columns_under(outputs), tiling.wi, tiling.insertW); };
  const auto height_of_run = [&](Range positions) { return height(rows_of_run(positions, tiling.wo)); };
  if (mode == Mode::kDma) return saturating_multiply(tiling.ho * tiling.wo, tiling.taps());
  if (mode == Mode::kHw) return saturating_multiply(rows.sum(height), columns.sum(width));
  return saturating_multiply(columns.sum(height_of_run), tiling.stored_width());
}

Division division_of(const Tiling& tiling, Mode mode) {
  return {.name = "main",
          .dimensions = {{tiling.groups > 1 ? "batch*groups" : "batch", tiling.batch * tiling.groups, 1},
                         {"co", tiling.co, tiling.nL1},
                         {"ho", tiling.grid_rows(mode), tiling.hL1},
                         {mode == Mode::kHw ? "wo" : "ho*wo", tiling.grid_columns(mode), tiling.wL1}},
          .share_of = [=](int64_t core) {
            const auto [pairs, channels, rows, columns] = tiling.share_of(mode, core);
            return std::vector<Box>{Box{pairs, channels, rows, columns}};
          }};
}

/// The plan has one buffer of each kind. The cores that divide the output channels read the same input.
Routine routine_of(const Plan& plan, const Traffic& traffic) {
  const auto tiling = plan.data.as<Tiling>();
  const int64_t size = element_size(plan.dtype);
  const auto factor_of = [&](int64_t loaded, std::initializer_list<int64_t> whole, int64_t sharers) {
    const double bytes = static_cast<double>(saturating_product(whole)) * static_cast<double>(size);
    return CubeFactor{.loaded_bytes = static_cast<double>(loaded) * static_cast<double>(size),
                      .rows = {.run = MatrixRows::Run::kFractals},
                      .reuse = {.first_bytes = bytes, .sharers = static_cast<double>(sharers)}};
  };
  const int64_t width = cube::fractal_depth(plan.dtype);
  const int64_t blocks = ceil_div(tiling.kL1, tiling.kL0);
  const CubeLoop loop{
      .column_axis = 1,
      .base_m = tiling.mL0,
      .base_n = tiling.nL0,
      .terms = saturating_multiply(align_up(tiling.ci, width), tiling.taps()),
      .feed = {.bits = element_bits(plan.dtype),
               .base_k = tiling.kL0 * width,
               .a = {blocks, blocks},
               .b = {blocks, blocks},
               .l0_copies = 1,
               .driver = CubeFeed::Driver::kByHand},
      .a = factor_of(traffic.inputs[0],
                     {tiling.batch, tiling.groups, tiling.ci, tiling.stored_height(), tiling.stored_width()},
                     tiling.nDim),
      .b = factor_of(traffic.inputs[1], {tiling.groups, tiling.co, tiling.ci, tiling.taps()}, 1),
      .result_bytes = static_cast<double>(size)};
  return {.loops = {{.division = 0, .body = loop}}, .unchecked = kConvolutions};
}

}  // namespace

std::vector<TemplateArgument> template_arguments(uint64_t number) {
  const Key key = Key::of(number);
  const auto mode = static_cast<int64_t>(key.mode);
  return {{"mode", mode, name_at({"m_mode", "hw_mode", "dma_mode"}, mode)},
          {"type", key.type, name_at({"float16", "bfloat16", "float32"}, key.type)},
          {"bias", key.has_bias ? 1 : 0},
          {"transposed", key.transposed ? 1 : 0}};
}

Outline outline(const Plan& plan) {
  const auto tiling = plan.data.as<Tiling>();
  const Mode mode = Key::of(plan.key).mode;
  const AxisTiles channels(tiling.co, tiling.singleN, tiling.nL1);
  const AxisTiles rows(tiling.grid_rows(mode), tiling.singleH, tiling.hL1);
  const AxisTiles columns(tiling.grid_columns(mode), tiling.singleW, tiling.wL1);
  const int64_t pairs = tiling.batch * tiling.groups;
  const int64_t biases = saturating_product({pairs, tiling.co, rows.count(), columns.count()});
  const int64_t steps = tiling.steps(plan.dtype);
  Outline outline{.divisions = {division_of(tiling, mode)},
                  .traffic = {.inputs = {saturating_product({pairs, channels.count(), tiling.ci,
                                                             pixels_loaded(tiling, mode, rows, columns)}),
                                         saturating_product({biases, tiling.ci, tiling.taps()}), biases},
                              .outputs = {saturating_product({pairs, tiling.co, tiling.ho, tiling.wo})}},
                  .rest_of_workspace = "converted or dense copies of inputs",
                  .remarks = {fmt::format("each tile sums {}, of which L1 holds {} at a time and L0 holds {}",
                                          count_of(steps, "step"), tiling.kL1, tiling.kL0)}};
  outline.routine = std::make_shared<Routine>(routine_of(plan, outline.traffic));
  if (mode == Mode::kDma) {
    outline.remarks.emplace_back("x is counted at every tap of every position, though a zero is not read");
  } else if (rows.is_sampled() || columns.is_sampled()) {
    outline.remarks.push_back(fmt::format("the bytes of x are estimated from {} tiles of an axis", kMostVisitedTiles));
  }
  return outline;
}

}  // namespace tilecalc::conv2d
