#include "ops/cube/kernel/schedule.h"

#include <algorithm>

#include "ops/cube/kernel/product.h"

namespace tilecalc::cube {
namespace {

/// This machine multiplies a base block in pieces with sides up to this, which stay in its cache whatever L0C holds.
constexpr int64_t kCachedSide = 256;

/// An operand as it is stored: its rows lie `pitch` apart, or its columns if it is transposed.
struct Stored {
  Operand operand;
  int64_t pitch;
  bool transposed = false;

  Region region(Range rows, Range columns) const {
    if (transposed) std::swap(rows, columns);
    return {.offset = operand.offset + (rows.begin * pitch) + columns.begin,
            .length = columns.size,
            .rows = {.count = rows.size, .stride = pitch}};
  }

  Matrix matrix_at(ReadView first) const {
    return {.first = first, .row_step = transposed ? 1 : pitch, .column_step = transposed ? pitch : 1};
  }
};

Split split(Core& core, int64_t extent, int64_t base, std::string_view base_field) {
  return Split::by_size(std::max<int64_t>(extent, 0), core.positive(base, base_field));
}

}  // namespace

Schedule::Schedule(Core& core, const CubeTiling& tiling, const Operands& operands, const Stage& stage)
    : core_(core),
      tiling_(tiling),
      options_(operands.options),
      rows_(split(core, tiling.singleCoreM, tiling.baseM, "baseM")),
      columns_(split(core, tiling.singleCoreN, tiling.baseN, "baseN")),
      depths_(split(core, core.positive(tiling.singleCoreK, "singleCoreK"), tiling.baseK, "baseK")),
      group_size_(tiling.iterateOrder == 0 ? core.positive(tiling.stepN, "stepN")
                                           : core.positive(tiling.stepM, "stepM")),
      a_slots_(stage.buffer("a slots")),
      b_slots_(stage.buffer("b slots")),
      a_block_(stage.buffer("a block")),
      b_block_(stage.buffer("b block")),
      accumulator_(stage.buffer("accumulator")) {
  // Blocks take these slots in turn.
  core.positive(tiling.depthA1, "depthA1");
  core.positive(tiling.depthB1, "depthB1");
  core.positive(tiling.dbL0A, "dbL0A");
  core.positive(tiling.dbL0B, "dbL0B");
  core.positive(tiling.dbL0C, "dbL0C");
  if (tiling.isBias == 0) return;
  if (!options_.bias) {
    core.stop(Hazard::kOutOfBounds, Message("core {} reads a bias, as isBias is set, and there is none", core.index()));
  }
  bias_slot_ = &stage.buffer("bias slot");
  bias_block_ = &stage.buffer("bias block");
}

void Schedule::run(const Arguments& arguments, Range blocks) {
  for (int64_t ordinal = blocks.begin; ordinal < blocks.end(); ++ordinal) run_block(arguments, block_at(ordinal));
}

// One axis goes in groups, whose blocks stay in L1 while the whole of the other axis passes them.
Schedule::Block Schedule::block_at(int64_t ordinal) const {
  const bool groups_columns = tiling_.iterateOrder == 0;
  const Split& grouped = groups_columns ? columns_ : rows_;
  const Split& passing = groups_columns ? rows_ : columns_;
  const int64_t blocks_of_group = group_size_ * passing.outer;
  const Range group = Split::by_size(grouped.outer, group_size_)[ordinal / blocks_of_group];
  const int64_t inside = ordinal % blocks_of_group;
  const Range member = grouped[group.begin + (inside % group.size)];
  const Range passer = passing[inside / group.size];
  return groups_columns ? Block{.rows = passer, .columns = member} : Block{.rows = member, .columns = passer};
}

void Schedule::run_block(const Arguments& arguments, const Block& block) {
  const Stored a{arguments.a, options_.transpose_a ? tiling_.M : tiling_.Ka, options_.transpose_a};
  const Stored b{arguments.b, options_.transpose_b ? tiling_.Kb : tiling_.N, options_.transpose_b};
  const Stored c{arguments.c, tiling_.N};
  const Global& output = *c.operand.tensor;

  // Each step's blocks are checked on their way through L1 to L0. This machine then multiplies all the steps as one.
  Matrix left{};
  Matrix right{};
  for (const Range step : depths_) {
    const ReadView a_first = core_.load(a_slots_, *a.operand.tensor, a.region(block.rows, step));
    const ReadView b_first = core_.load(b_slots_, *b.operand.tensor, b.region(step, block.columns));
    core_.hold(a_block_, block.rows.size * step.size * output.element_size);
    core_.hold(b_block_, block.columns.size * step.size * output.element_size);
    if (step.begin > 0) continue;
    left = a.matrix_at(a_first);
    right = b.matrix_at(b_first);
  }
  std::optional<Matrix> bias;
  if (bias_slot_ != nullptr) {
    const Stored stored{arguments.bias, 0};
    bias = stored.matrix_at(core_.load(*bias_slot_, *stored.operand.tensor, stored.region({.size = 1}, block.columns)));
    core_.hold(*bias_block_, kAccumulatorBytes * block.columns.size);
  }
  std::optional<Matrix> late_bias;
  if (const Stored stored{arguments.late_row_bias, 1}; stored.operand.tensor != nullptr) {
    late_bias = stored.matrix_at(core_.load(*stored.operand.tensor, stored.region(block.rows, {.size = 1})));
  }
  const WriteView target = core_.store(accumulator_, output, c.region(block.rows, block.columns));

  Product& product = Product::of_this_thread();
  for (const Range columns : Split::by_size(block.columns.size, kCachedSide)) {
    for (const Range rows : Split::by_size(block.rows.size, kCachedSide)) {
      product.start(rows.size, columns.size, tiling_.singleCoreK);
      if (bias) product.start_columns_from(bias->from(0, columns.begin));
      product.add(left.from(rows.begin, 0), right.from(0, columns.begin));
      if (late_bias) product.round_and_add_to_rows(late_bias->from(rows.begin, 0));
      product.store({.size = columns.size}, target.from((rows.begin * c.pitch) + columns.begin), c.pitch);
    }
  }
}

}  // namespace tilecalc::cube
