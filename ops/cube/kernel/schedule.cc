#include "ops/cube/kernel/schedule.h"

#include <algorithm>

#include "lib/exec/product.h"

namespace tilecalc::cube {
namespace {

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

  Matrix from(int64_t row, int64_t column) const {
    const Matrix whole{.first = operand.tensor->readable.from(operand.offset), .row_step = pitch, .column_step = 1};
    return (transposed ? whole.transposed() : whole).from(row, column);
  }
};

struct Matrices {
  Stored a;
  Stored b;
  Stored c;
  Stored bias;
  Stored late_row_bias;

  static Matrices of(const CubeTiling& tiling, const KernelOptions& options, const Arguments& arguments) {
    return {.a = {arguments.a, options.transpose_a ? tiling.M : tiling.Ka, options.transpose_a},
            .b = {arguments.b, options.transpose_b ? tiling.Kb : tiling.N, options.transpose_b},
            .c = {arguments.c, tiling.N},
            .bias = {arguments.bias, 0},
            .late_row_bias = {arguments.late_row_bias, 1}};
  }
};

Split split(Core& core, int64_t extent, int64_t base, std::string_view base_field) {
  return Split::by_size(std::max<int64_t>(extent, 0), core.positive(base, base_field));
}

}  // namespace

Schedule::Schedule(Core& core, const CubeTiling& tiling, const Operands& operands, const Stage& stage, Range rows,
                   Range columns)
    : core_(core),
      tiling_(tiling),
      options_(operands.options),
      first_row_(rows.begin),
      first_column_(columns.begin),
      rows_(split(core, rows.size, tiling.baseM, "baseM")),
      columns_(split(core, columns.size, tiling.baseN, "baseN")),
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

void Schedule::check(const Arguments& arguments, Range blocks) {
  for (int64_t ordinal = blocks.begin; ordinal < blocks.end(); ++ordinal) check_block(arguments, block_at(ordinal));
}

// One axis goes in groups, whose blocks stay in L1 while the whole of the other axis passes them.
Block Schedule::block_at(int64_t ordinal) const {
  const bool groups_columns = tiling_.iterateOrder == 0;
  const Split& grouped = groups_columns ? columns_ : rows_;
  const Split& passing = groups_columns ? rows_ : columns_;
  const int64_t blocks_of_group = group_size_ * passing.outer;
  const Range group = Split::by_size(grouped.outer, group_size_)[ordinal / blocks_of_group];
  const int64_t inside = ordinal % blocks_of_group;
  const Range member = grouped[group.begin + (inside % group.size)];
  const Range passer = passing[inside / group.size];
  return {.rows = (groups_columns ? passer : member).shifted(first_row_),
          .columns = (groups_columns ? member : passer).shifted(first_column_)};
}

void Schedule::check_block(const Arguments& arguments, const Block& block) {
  const auto [a, b, c, bias, late_bias] = Matrices::of(tiling_, options_, arguments);
  for (const Range step : depths_) {
    core_.load(a_slots_, *a.operand.tensor, a.region(block.rows, step));
    core_.load(b_slots_, *b.operand.tensor, b.region(step, block.columns));
    core_.hold(a_block_, block.rows.size * step.size * a.operand.tensor->element_size);
    core_.hold(b_block_, block.columns.size * step.size * b.operand.tensor->element_size);
  }
  if (bias_slot_ != nullptr) {
    core_.load(*bias_slot_, *bias.operand.tensor, bias.region({.size = 1}, block.columns));
    core_.hold(*bias_block_, kAccumulatorBytes * block.columns.size);
  }
  if (const Global* tensor = late_bias.operand.tensor) core_.load(*tensor, late_bias.region(block.rows, {.size = 1}));
  core_.store(accumulator_, *c.operand.tensor, c.region(block.rows, block.columns));
}

void multiply(const CubeTiling& tiling, const KernelOptions& options, const Arguments& arguments, const Block& block) {
  const auto [a, b, c, bias, late_bias] = Matrices::of(tiling, options, arguments);
  const bool is_exact = a.operand.tensor->readable.dtype() == Dtype::kInt8;
  Product& product = Product::of_this_thread();
  const int64_t side = cached_side();
  for (const Range columns : pieces_of(block.columns, side)) {
    for (const Range rows : pieces_of(block.rows, 2 * side)) {
      product.start(rows.size, columns.size, tiling.singleCoreK, is_exact);
      if (tiling.isBias != 0) product.start_columns_from(bias.from(0, columns.begin));
      product.add(a.from(rows.begin, 0), b.from(0, columns.begin));
      if (late_bias.operand.tensor != nullptr) product.round_and_add_to_rows(late_bias.from(rows.begin, 0));
      product.store(c.operand.tensor->writable.from(c.region(rows, columns).offset), c.pitch);
    }
  }
}

}  // namespace tilecalc::cube
