#include "lib/exec/launch.h"
#include "lib/exec/patches.h"
#include "ops/cube/kernel/schedule.h"
#include "ops/matmul/matmul.h"
#include "ops/matmul/problem.h"

namespace tilecalc::matmul {
namespace {

struct Tensors {
  Global a;
  Global b;
  Global bias;
  Global c;

  static Tensors of(const Launch& launch) {
    return {.a = launch.input(kA), .b = launch.input(kB), .bias = launch.input(kBias), .c = launch.output(0)};
  }

  /// For one product of the batch. An operand with a single matrix gives that to every product.
  cube::Arguments arguments(const cube::CubeTiling& tiling, int64_t matrix) const {
    const auto start = [=](int64_t count, int64_t rows, int64_t columns) {
      return count == 1 ? 0 : matrix * rows * columns;
    };
    return {.a = {&a, start(tiling.ALayoutInfoB, tiling.ALayoutInfoS, tiling.ALayoutInfoD)},
            .b = {&b, start(tiling.BLayoutInfoB, tiling.BLayoutInfoS, tiling.BLayoutInfoD)},
            .c = {&c, start(tiling.CLayoutInfoB, tiling.CLayoutInfoS1, tiling.CLayoutInfoS2)},
            .bias = {&bias}};
  }
};

/// Has each core take its share of each matrix through its buffers.
void check_shares(Launch& launch, const Plan& plan, const Grid& grid) {
  const auto tiling = plan.data.as<cube::CubeTiling>();
  const Stage& stage = launch.stage("main");
  const Tensors tensors = Tensors::of(launch);
  launch.run_in_portions(stage, [&](Core& core, Portion portion) {
    if (core.index() >= grid.cores) return;
    cube::Schedule schedule(core, tiling, cube::Operands::of(plan), stage, grid.rows_of(core.index()),
                            grid.columns_of(core.index()));
    const int64_t blocks = schedule.output_blocks();
    for_each_row(portion.of(matrices_of(tiling) * blocks), blocks,
                 [&](int64_t matrix, Range own) { schedule.check(tensors.arguments(tiling, matrix), own); });
  });
}

/// Computes a rectangle of each matrix, in pieces as large as the cache and the threads allow.
void compute(Launch& launch, const Plan& plan, const cube::Block& block) {
  constexpr int64_t kFewestRows = 64;
  if (block.rows.size <= 0 || block.columns.size <= 0) return;
  const auto tiling = plan.data.as<cube::CubeTiling>();
  const Tensors tensors = Tensors::of(launch);
  const int64_t side = cube::cached_side();
  const int64_t even_width = ceil_div(block.columns.size, ceil_div(block.columns.size, side));
  const Split columns = Split::by_size(block.columns.size, align_up(even_width, cube::panel_width()));
  const int64_t strips = matrices_of(tiling) * columns.outer;
  const int64_t cuts = std::min(ceil_div(launch.pieces_wanted(), strips), ceil_div(block.rows.size, kFewestRows));
  // Each piece copies its columns of b anew, so a few more rows than the side are not worth another.
  const Split rows = Split::among(block.rows.size, std::max(cuts, ceil_div(block.rows.size, side * 3 / 2)));
  launch.threads().for_each(strips * rows.outer, [&](int64_t piece) {
    const int64_t strip = piece / rows.outer;
    cube::multiply(tiling, plan.options, tensors.arguments(tiling, strip / columns.outer),
                   {.rows = rows[piece % rows.outer].shifted(block.rows.begin),
                    .columns = columns[strip % columns.outer].shifted(block.columns.begin)});
  });
}

// Shares and their blocks are often narrow or ragged, which suits this machine badly. So it computes neighbours as one.
void run_grid(Launch& launch, const Plan& plan, Grid grid) {
  grid.cores = std::min(grid.cores, launch.cores());
  check_shares(launch, plan, grid);
  if (grid.cores < 1 || launch.has_stopped()) return;
  const Range last_rows = grid.rows_of(grid.cores - 1);
  const Range last_columns = grid.columns_of(grid.cores - 1);
  const bool ends_column = last_rows.end() == grid.rows.extent();
  compute(launch, plan,
          {.rows = {.size = grid.rows.extent()},
           .columns = {.size = ends_column ? last_columns.end() : last_columns.begin}});
  if (!ends_column) compute(launch, plan, {.rows = {.size = last_rows.end()}, .columns = last_columns});
}

}  // namespace

void single_core_kernel(Launch& launch, const Plan& plan) {
  run_grid(launch, plan, Grid::of_one_core(plan.data.as<cube::CubeTiling>()));
}

void multi_core_kernel(Launch& launch, const Plan& plan) {
  run_grid(launch, plan, Grid::of_many_cores(plan.data.as<cube::CubeTiling>()));
}

}  // namespace tilecalc::matmul
