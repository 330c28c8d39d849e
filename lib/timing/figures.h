#pragma once

#include <array>
#include <bit>

#include "lib/model/tiling_data.h"

namespace tilecalc::timing {

/// The constants of the time model, for one chip. `platforms/time/figures.tsv` has each one's meaning, unit and source.
struct Figures {
  double clock_mhz, gm_gbps, l2_gbps;
  double gm_efficiency, l2_efficiency, turnaround_cost, short_copy_bytes, line_bytes, unaligned_cost, bypass_cost,
      crowding_cost, warm_share;
  double launch_us, launch_us_per_core, start_cycles;
  double ub_load_rate, ub_load_latency, ub_row_cycles, ub_store_rate, l1_load_rate, l1_load_latency, l1_row_cycles,
      fixpipe_store_rate, store_latency, copy_gap_cycles;
  double vector_start_cycles, slow_repeat_cycles, reduce_repeat_cycles, gather_repeat_cycles, bank_groups,
      bank_clash_cost, fused_issue_width;
  double float32_depth, mmad_start_cycles, mmad_latency, l0a_load_rate, l0b_load_rate, mte1_start_cycles, fixpipe_rate;
  double issue_cycles, access_cycles, queue_cycles, signal_cycles;
  double matmul_start_cycles, matmul_tile_cycles, matmul_norm_cycles, matmul_mdl_cycles, matmul_constant_share,
      matmul_message_cycles;
  TILECALC_FIELDS(clock_mhz, gm_gbps, l2_gbps, gm_efficiency, l2_efficiency, turnaround_cost, short_copy_bytes,
                  line_bytes, unaligned_cost, bypass_cost, crowding_cost, warm_share, launch_us, launch_us_per_core,
                  start_cycles, ub_load_rate, ub_load_latency, ub_row_cycles, ub_store_rate, l1_load_rate,
                  l1_load_latency, l1_row_cycles, fixpipe_store_rate, store_latency, copy_gap_cycles,
                  vector_start_cycles, slow_repeat_cycles, reduce_repeat_cycles, gather_repeat_cycles, bank_groups,
                  bank_clash_cost, fused_issue_width, float32_depth, mmad_start_cycles, mmad_latency, l0a_load_rate,
                  l0b_load_rate, mte1_start_cycles, fixpipe_rate, issue_cycles, access_cycles, queue_cycles,
                  signal_cycles, matmul_start_cycles, matmul_tile_cycles, matmul_norm_cycles, matmul_mdl_cycles,
                  matmul_constant_share, matmul_message_cycles)

  /// Nothing is published of the 310 chips and the first 910, so these are 0 until a profile gives them.
  bool is_complete() const { return clock_mhz > 0 && gm_gbps > 0 && l2_gbps > 0; }
};

/// The same by position.
using FigureValues = std::array<double, sizeof(Figures) / sizeof(double)>;

inline Figures figures_of(const FigureValues& values) { return std::bit_cast<Figures>(values); }

}  // namespace tilecalc::timing
