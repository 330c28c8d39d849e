#pragma once

#include <cmath>
#include <cstdint>
#include <span>

#include "lib/model/estimate.h"
#include "lib/model/routine.h"
#include "lib/tiling/cube/fractals.h"
#include "lib/timing/figures.h"

// What single instructions cost on a core that has the chip to itself.
namespace tilecalc::timing {

inline constexpr double kRepeatBytes = 256;

/// In cycles. The pipe takes its next instruction after `busy`, and a flag waits for `latency` more.
struct Cost {
  double busy = 0;
  double latency = 0;
};

/// The ways between global memory and a core.
enum class Path : uint8_t { kToUb, kToL1, kFromUb, kFromL0c };

constexpr bool is_store(Path path) { return path >= Path::kFromUb; }
CorePipe pipe_of(Path path);

/// The part of global memory that one copy touches.
struct Rows {
  double count = 1;
  double length = 0;  // in bytes
  int64_t alignment = kFullAlignment;

  double bytes() const { return count * length; }
};

bool is_unaligned(Rows rows);
Cost copy_cost(const Figures& figures, Path path, Rows rows);

/// Returns how many bytes of a long, aligned copy would keep the chip's memory as busy as these rows do.
double memory_load(const Figures& figures, Rows rows, bool bypasses_l2);

double slow_repeat_cycles(const Figures& figures, int64_t element_bytes);
Cost vector_cost(const Figures& figures, const VectorWork& work, double elements);

/// An operand of a vector instruction. All three numbers count blocks of 32 bytes.
struct BankedOperand {
  int64_t first;
  int64_t block_stride = 1;
  int64_t repeat_stride = 8;
  bool is_written = false;
};

/// Returns the mean number of turns that a repeat needs at the banks of UB, which is 1 without a conflict.
double bank_turns(const Figures& figures, std::span<const BankedOperand> operands, int64_t repeats);

/// Rounds an extent, which may be a mean, up to whole fractals of this side.
inline double in_whole_fractals(double extent, double side = cube::kFractalRows) {
  return std::ceil(extent / side) * side;
}

/// The extents are those before padding.
Cost mmad_cost(const Figures& figures, double m, double n, double k, int64_t bits, bool has_hf32);

Cost l0_load_cost(const Figures& figures, double to_l0a, double to_l0b);

}  // namespace tilecalc::timing
