#pragma once

#include <cstdint>

#include "lib/model/plan.h"
#include "lib/tiling/cube/fractals.h"

// The tiled matrix product that the cube operators share.
namespace tilecalc::cube {

/// The families that CANN calls A2 and A3, which tile alike.
constexpr bool is_a2_or_a3(Soc soc) { return soc == Soc::kAscend910B || soc == Soc::kAscend91093; }

/// The elements in a row of a fractal.
inline int64_t fractal_depth(Dtype dtype) { return kFractalRowBytes / element_size(dtype); }

struct Operands {
  Dtype dtype;
  KernelOptions options;

  static Operands of(const Plan& plan) { return {.dtype = plan.dtype, .options = plan.options}; }

  bool wide() const { return dtype == Dtype::kFloat32; }
  Dtype output_dtype() const { return dtype == Dtype::kInt8 ? Dtype::kInt32 : dtype; }
  int64_t bias_size() const { return options.bias ? element_size(*options.bias) : 0; }

  /// A float32 operand that is transposed on its way into L0 moves in pairs of fractals.
  int64_t a_granule() const { return wide() && options.transpose_a ? 2 : 1; }
  int64_t b_granule() const { return wide() && (options.transpose_a || !options.transpose_b) ? 2 : 1; }
};

/// What tiling reads of a platform.
struct Memories {
  Soc soc;
  int64_t l1;
  int64_t l0a;
  int64_t l0b;
  int64_t l0c;

  static Memories of(const Platform& platform) {
    return {platform.soc, platform.l1_offered(), platform.l0a_size, platform.l0b_size, platform.l0c_size};
  }
};

struct Problem {
  Extents extents;
  Operands operands;
  Memories memories;
};

}  // namespace tilecalc::cube
