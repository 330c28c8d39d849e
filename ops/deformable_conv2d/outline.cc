#include "ops/deformable_conv2d/deformable_conv2d.h"

#include <algorithm>

#include "lib/base/numbers.h"
#include "ops/cube/tiling/routine.h"
#include "ops/cube/tiling/traffic.h"
#include "ops/deformable_conv2d/tiling.h"

namespace tilecalc::deformable_conv2d {
namespace {

constexpr int64_t kCorners = 4;

/// Each corner of a sample is one short copy of its channels, for which the scalar pipe fetches a place and a weight.
Routine routine_of(const Plan& plan, int64_t products) {
  const auto tiling = plan.data.as<Tiling>();
  const int64_t size = element_size(plan.dtype);
  const auto bytes_of = [&](std::initializer_list<int64_t> factors) {
    return static_cast<double>(saturating_product(factors)) * static_cast<double>(size);
  };
  const int64_t channels = tiling.inC / tiling.deformableGroups;
  TileCopy sample{.element_bytes = static_cast<double>(size),
                  .row_bytes = channels * size,
                  .alignment = alignment_of(channels * size)};
  TileCopy corners = sample;
  corners.element_bytes *= kCorners;
  corners.reuse = {.first_bytes = bytes_of({tiling.n, tiling.inC, tiling.inH, tiling.inW})};
  const VectorLoop sampling{.loads = {corners},
                            .work = {.simple = 3 * kCorners, .scalar_accesses = share_of(2 * kCorners, channels)},
                            .stores = {sample, sample}};

  const cube::Loads loads = cube::loads_of(tiling.mmTilingData);
  CubeLoop product = cube::loop_of(tiling.mmTilingData, cube::Operands::of(plan), 3);
  product.a.loaded_bytes = bytes_of({products, loads.a});
  product.a.reuse.first_bytes = bytes_of({tiling.groups, tiling.mmTilingData.M, tiling.mmTilingData.Ka});
  product.b.loaded_bytes = bytes_of({products, loads.b});  // the samples are still in L2
  product.clients = kVectorCoresOfBlock;
  return {.loops = {{.division = 0, .body = sampling}, {.division = 1, .body = product}}, .unchecked = kConvolutions};
}

}  // namespace

Outline outline(const Plan& plan) {
  const auto tiling = plan.data.as<Tiling>();
  const cube::CubeTiling& product = tiling.mmTilingData;
  // Their count can wrap, and then there may be none.
  const int64_t rows = std::max<int64_t>(0, (tiling.singleVecNum * plan.cores()) + tiling.tailVecNum);
  const auto rows_of = [rows, shares = tiling.row_shares()](int64_t core) { return rows > 0 ? shares[core] : Range(); };
  const int64_t taps = tiling.kH * tiling.kW;
  const int64_t channels = tiling.inC / tiling.deformableGroups;
  const int64_t packed = packed_columns(tiling, plan.dtype);

  const int64_t points = saturating_product({rows, tiling.outW, tiling.deformableGroups, taps});
  const int64_t samples = saturating_multiply(points, channels);
  const int64_t products = saturating_multiply(rows, tiling.groups);
  const cube::Loads loads = cube::loads_of(product);
  const int64_t through_workspace = saturating_add(samples, saturating_multiply(products, loads.b));

  Outline outline{
      .divisions = {Division::along("samples",
                                    {{"rows", rows, 1},
                                     {"outW", tiling.outW, packed > 0 ? packed : tiling.slideSizeW},
                                     {"deformable groups", tiling.deformableGroups, tiling.groupLen},
                                     {"taps", taps, taps},
                                     {"channels", channels, channels}},
                                    0, rows_of),
                    Division::along("product",
                                    {{"rows", rows, 1},
                                     {"groups", tiling.groups, 1},
                                     {"M", product.singleCoreM, product.baseM},
                                     {"N", product.singleCoreN, product.baseN}},
                                    0, rows_of)},
      .principal = 1,
      .traffic = {.inputs = {saturating_multiply(samples, kCorners), saturating_multiply(products, loads.a),
                             saturating_multiply(points, kOffsetPlanes), saturating_multiply(products, product.M)},
                  .outputs = {saturating_product({products, product.M, product.N}), samples},
                  .workspace_bytes = saturating_multiply(through_workspace, element_size(plan.dtype))},
      .workspace = {{"samples", plan.kernel_workspace}},
      .remarks = {fmt::format("a vector core samples each row {}, and its cube core multiplies the weights (a) by the "
                              "samples (b)",
                              packed > 0 ? "in packed mode" : "point by point"),
                  "x is counted at four corners for each sample, though one outside the image is not read"}};
  outline.routine = std::make_shared<Routine>(routine_of(plan, products));
  std::ranges::move(cube::schedule_remarks(product), std::back_inserter(outline.remarks));
  return outline;
}

}  // namespace tilecalc::deformable_conv2d
