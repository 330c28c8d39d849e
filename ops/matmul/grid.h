#pragma once

#include <algorithm>
#include <cstdint>

#include "ops/cube/tiling/tiling.h"

namespace tilecalc::matmul {

/// How the cores divide c, for each matrix of the batch. As in CANN's examples, they are numbered down the rows first.
struct Grid {
  Split rows;
  Split columns;
  int64_t cores;  // that have a share

  static Grid of_one_core(const cube::CubeTiling& tiling) {
    const auto whole = [](int64_t extent) { return Split{.inner = extent, .outer = 1, .tail = extent}; };
    return {.rows = whole(tiling.singleCoreM), .columns = whole(tiling.singleCoreN), .cores = 1};
  }

  /// The last share along each axis is cut short. If a share is not positive, no core has any.
  static Grid of_many_cores(const cube::CubeTiling& tiling) {
    if (std::min({tiling.M, tiling.N, tiling.singleCoreM, tiling.singleCoreN}) < 1) return {};
    const Split rows = Split::by_size(tiling.M, tiling.singleCoreM);
    const Split columns = Split::by_size(tiling.N, tiling.singleCoreN);
    return {
        .rows = rows, .columns = columns, .cores = std::min<int64_t>(rows.outer * columns.outer, tiling.usedCoreNum)};
  }

  Range rows_of(int64_t core) const { return rows[core % rows.outer]; }
  Range columns_of(int64_t core) const { return columns[core / rows.outer]; }
};

inline int64_t matrices_of(const cube::CubeTiling& tiling) { return std::max(tiling.BatchNum, 1); }

}  // namespace tilecalc::matmul
