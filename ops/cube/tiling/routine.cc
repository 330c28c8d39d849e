#include "ops/cube/tiling/routine.h"

namespace tilecalc::cube {

CubeLoop loop_of(const CubeTiling& tiling, const Operands& operands, size_t column_axis) {
  const auto rows_of = [&](bool has_fractals, bool is_along_terms, int64_t side, int64_t share) -> MatrixRows {
    if (has_fractals) return {.run = MatrixRows::Run::kFractals};
    const int64_t steps = is_along_terms ? tiling.Ka : side | share;
    return {.run = is_along_terms ? MatrixRows::Run::kAlongTerms : MatrixRows::Run::kAcrossTerms,
            .alignment = alignment_of(steps * element_size(operands.dtype))};
  };
  const KernelOptions& options = operands.options;
  const int64_t result_bytes = element_size(operands.output_dtype());
  return {.column_axis = column_axis,
          .base_m = tiling.baseM,
          .base_n = tiling.baseN,
          .terms = tiling.singleCoreK,
          .feed = {.bits = element_bits(operands.dtype),
                   .base_k = tiling.baseK,
                   .a = {.blocks = tiling.depthA1},
                   .b = {.blocks = tiling.depthB1},
                   .l0_copies = std::min(tiling.dbL0A, tiling.dbL0B),
                   .l0c_copies = tiling.dbL0C},
          .a = {.rows = rows_of(options.a_is_nz, !options.transpose_a, tiling.M, tiling.singleCoreM)},
          .b = {.rows = rows_of(options.b_is_nz, options.transpose_b, tiling.N, tiling.singleCoreN)},
          .result_bytes = static_cast<double>(result_bytes),
          .result_alignment = alignment_of((tiling.N | tiling.singleCoreN) * result_bytes)};
}

}  // namespace tilecalc::cube
