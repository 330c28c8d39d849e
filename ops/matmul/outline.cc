#include "lib/base/numbers.h"
#include "ops/cube/tiling/routine.h"
#include "ops/cube/tiling/traffic.h"
#include "ops/matmul/matmul.h"

namespace tilecalc::matmul {
namespace {

/// The tiling as one core sees it, once it has cut its share short.
cube::CubeTiling of_core(cube::CubeTiling tiling, const Grid& grid, int64_t core) {
  tiling.singleCoreM = static_cast<int32_t>(grid.rows_of(core).size);
  tiling.singleCoreN = static_cast<int32_t>(grid.columns_of(core).size);
  return tiling;
}

Division division_of(const cube::CubeTiling& tiling, const Grid& grid) {
  std::vector<Dimension> dimensions = {{"M", grid.rows.extent(), tiling.baseM},
                                       {"N", grid.columns.extent(), tiling.baseN}};
  const int64_t batch = tiling.BatchNum;
  if (batch > 0) dimensions.insert(dimensions.begin(), {"batch", batch, 1});
  return {.name = "main", .dimensions = dimensions, .share_of = [=](int64_t core) -> std::vector<Box> {
            if (core >= grid.cores) return {};
            Box box = {grid.rows_of(core), grid.columns_of(core)};
            if (batch > 0) box.insert(box.begin(), {.size = batch});
            return {box};
          }};
}

Traffic traffic_of(const cube::CubeTiling& tiling, const Grid& grid) {
  Traffic traffic{.inputs = {0, 0, 0}, .outputs = {0}};
  const auto add = [&](int64_t& total, int64_t elements) {
    total = saturating_add(total, saturating_multiply(elements, matrices_of(tiling)));
  };
  for (int64_t core = 0; core < grid.cores; ++core) {
    const cube::CubeTiling own = of_core(tiling, grid, core);
    const auto [a, b, bias] = cube::loads_of(own);
    add(traffic.inputs[0], a);
    add(traffic.inputs[1], b);
    add(traffic.inputs[2], bias);
    add(traffic.outputs[0], int64_t{own.singleCoreM} * own.singleCoreN);
  }
  return traffic;
}

/// The cores of a row of the grid read the same rows of a, and those of a column the same of b. A core returns to the
/// side that passes after the whole of it, and to the other after one tile.
Routine routine_of(const Plan& plan, const Grid& grid, const Outline& outline) {
  const auto tiling = plan.data.as<cube::CubeTiling>();
  CubeLoop loop = cube::loop_of(tiling, cube::Operands::of(plan), outline.divisions.front().dimensions.size() - 1);
  const auto size = static_cast<double>(element_size(plan.dtype));
  const double line = size * tiling.singleCoreK;
  const auto fill = [&](CubeFactor& factor, int64_t loaded, const Split& own, const Split& other, bool passes) {
    const double whole = line * static_cast<double>(own.extent());
    factor.loaded_bytes = size * static_cast<double>(loaded);
    factor.reuse = {.first_bytes = whole * static_cast<double>(matrices_of(tiling)),
                    .distance = passes ? whole + (line * tiling.baseN * static_cast<double>(other.outer)) : 0,
                    .sharers = static_cast<double>(other.outer)};
  };
  fill(loop.a, outline.traffic.inputs[0], grid.rows, grid.columns, tiling.iterateOrder == 0);
  fill(loop.b, outline.traffic.inputs[1], grid.columns, grid.rows, tiling.iterateOrder != 0);
  return {.loops = {{.division = 0, .body = loop}},
          .unchecked = plan.dtype == Dtype::kFloat32 ? kFloat32Products : std::string_view()};
}

}  // namespace

Outline outline(const Plan& plan, Grid grid) {
  grid.cores = std::min(grid.cores, plan.block_dim);
  const auto tiling = plan.data.as<cube::CubeTiling>();
  Outline outline{.divisions = {division_of(tiling, grid)}, .traffic = traffic_of(tiling, grid)};
  if (grid.cores > 0) outline.routine = std::make_shared<Routine>(routine_of(plan, grid, outline));
  std::vector<std::string>& remarks = outline.remarks;
  if (grid.cores > 0) remarks = cube::schedule_remarks(of_core(tiling, grid, 0));
  if (plan.block_dim > 1) {
    remarks.insert(remarks.begin(), fmt::format("the cores divide M into {} and N into {}, and each takes all of K",
                                                count_of(grid.rows.outer, "share"), grid.columns.outer));
  }
  if (const int64_t slots = stages(plan).front().bytes(Memory::kL1); tiling.shareL1Size < slots) {
    remarks.push_back(fmt::format("shareL1Size says {} bytes, and the slots in L1 take {}", tiling.shareL1Size, slots));
  }
  if (tiling.depthB1 % (int64_t{tiling.stepN} * tiling.stepKb) != 0) {
    remarks.push_back(
        fmt::format("the tiling is invalid for the MDL configuration: depthB1 {} is no multiple of stepN {} times "
                    "stepKb {}",
                    tiling.depthB1, tiling.stepN, tiling.stepKb));
  }
  return outline;
}

}  // namespace tilecalc::matmul
