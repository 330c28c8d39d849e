#ifndef TILECALC_KERNEL_INTERFACE_MATMUL_H_
#define TILECALC_KERNEL_INTERFACE_MATMUL_H_

// The Matmul object. Its state lies in the kernel's own object, and the engine follows it.

#include "operands.h"

namespace tilecalc::sim {

/// The extents of a batch of matrices whose rows are interleaved. CANN calls them B, S, N times G, and D.
struct BatchShape {
  int64_t outer = 0;
  int64_t rows = 0;
  int64_t inner = 0;
  int64_t columns = 0;
};

struct MatmulMatrix {
  enum Format : uint8_t { kRows, kAlignedRows, kFractals, kColumns };
  enum Batching : uint8_t { kWhole, kRowsWithinOuter, kRowsFirst };
  Operand tensor{};
  Format format = kRows;
  Batching batching = kWhole;
  BatchShape batch{};
  bool is_transposed = false;
  bool is_in_l1 = false;
};

struct ProductShape {
  int64_t m = 0;
  int64_t n = 0;
  int64_t k = 0;
};

struct MatmulState;

/// Has the kernel's own function copy a block into L1. The numbers are the block's row and column, and its size.
using BlockFetcher = void (*)(const MatmulState&, uint64_t target, const void* source, int row, int column, int rows,
                              int columns);

struct MatmulState {
  enum Policy : uint8_t { kWhole, kUpperTriangle, kLowerTriangle, kHalvesOfRows, kHalvesOfColumns };

  // From the object's type.
  bool is_client = false;  // it runs on a vector core, which hands the work to the cube core
  Policy policy = kWhole;
  bool allows_long_rows = false;
  bool gives_partial_sums = false;
  bool splits_channels = false;
  bool has_bias_for_each_matrix = true;
  bool has_relu = false;
  bool is_mdl = false;
  bool has_unit_flag = false;
  bool has_constant_tiling = false;
  bool staggers_terms = false;
  BlockFetcher fetch_a = nullptr;
  BlockFetcher fetch_b = nullptr;

  // From the tiling.
  ProductShape whole{};
  int64_t whole_kb = 0;
  int64_t whole_nc = 0;
  ProductShape share{};
  ProductShape base{};
  int64_t depth_a = 0;
  int64_t depth_b = 0;
  int64_t step_m = 1;
  int64_t step_n = 1;
  int64_t step_ka = 1;
  int64_t step_kb = 1;
  int64_t copies_in_l0 = 1;
  int64_t copies_in_l0c = 1;
  bool has_tiling = false;
  bool goes_along_n = false;
  bool allows_bias = false;

  // From the calls.
  MatmulMatrix a{};
  MatmulMatrix b{};
  MatmulMatrix c{};
  MatmulMatrix scales_a{};
  MatmulMatrix scales_b{};
  Operand indices{};
  Operand bias{};
  bool has_bias = false;
  bool has_scale = false;
  uint64_t scale = 0;
  Operand scales{};
  Operand workspace{};
  bool has_hf32 = false;
  bool rounds_hf32_away = false;
  uint64_t user_words[2] = {};  // NOLINT(modernize-avoid-c-arrays): kernels do without <array>

  // The engine keeps these.
  int64_t steps_done = 0;
  int64_t tiles_taken = 0;
  bool is_in_workspace = false;
};

struct MatmulCall {
  enum Step : uint8_t { kInit, kIterate, kIterateInto, kTake, kTakeInPlace, kAll, kBatch, kBatchInPlace, kWait };
  const char* name;
  Step step;
  MatmulState* state;
  bool waits = true;
  Operand target{};
  int64_t atomic = 0;
  bool is_sequential = false;
  bool accumulates = false;
  int64_t batch_a = 1;
  int64_t batch_b = 1;
  int64_t rounds = 1;
  int64_t stride_a = 0;
  int64_t stride_b = 0;
};

using MatmulKinds = KindList<MatmulCall>;

}  // namespace tilecalc::sim

#endif
