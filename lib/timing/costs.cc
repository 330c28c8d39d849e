#include "lib/timing/costs.h"

#include <algorithm>
#include <cmath>

namespace tilecalc::timing {
namespace {

/// Rows that start at multiples of this move at the full rate through L2, even on a chip with longer lines.
constexpr int64_t kSectorBytes = 128;
constexpr double kMostWaste = 3;

constexpr int64_t kBlocksOfRepeat = 8;
constexpr int64_t kBlocksOfBankRow = 2048;  // the banks of one group lie this many blocks apart
constexpr size_t kMostGroups = 64;

/// The further bytes in the lines that a row touches, for each of its own.
double waste_of(const Figures& figures, Rows rows) {
  const double line = figures.line_bytes;
  const double beside = std::max(line - static_cast<double>(rows.alignment), 0.0);
  return std::min((std::max(rows.length + beside, line) / rows.length) - 1, kMostWaste);
}

double unaligned_slowdown(const Figures& figures, Rows rows) {
  return is_unaligned(rows) ? 1 + (figures.unaligned_cost * waste_of(figures, rows)) : 1;
}

bool are_same(const BankedOperand& left, const BankedOperand& right) {
  return left.first == right.first && left.block_stride == right.block_stride &&
         left.repeat_stride == right.repeat_stride;
}

int turns_of_repeat(std::span<const BankedOperand> operands, int64_t repeat, uint64_t groups) {
  std::array<std::array<uint8_t, kMostGroups>, 2> uses{};  // by reads, and by writes
  int most = 1;
  for (size_t index = 0; index < operands.size(); ++index) {
    const BankedOperand& operand = operands[index];
    const auto is_twin = [&](const BankedOperand& other) {
      return other.is_written == operand.is_written && are_same(other, operand);
    };
    if (std::ranges::any_of(operands.first(index), is_twin)) continue;
    for (int64_t block = 0; block < (operand.block_stride == 0 ? 1 : kBlocksOfRepeat); ++block) {
      const uint64_t address = operand.first + (repeat * operand.repeat_stride) + (block * operand.block_stride);
      most = std::max<int>(most, ++uses[operand.is_written ? 1 : 0][address % groups]);
    }
  }
  return most;
}

/// A write comes one repeat late, which takes it out of the way of a read whose blocks line up with its own.
bool has_clash(std::span<const BankedOperand> operands, int64_t groups) {
  const auto target = std::ranges::find(operands, true, &BankedOperand::is_written);
  return target != operands.end() && std::ranges::any_of(operands, [&](const BankedOperand& source) {
           return !source.is_written && source.first / kBlocksOfBankRow == target->first / kBlocksOfBankRow &&
                  (source.first - target->first) % groups != 0;
         });
}

}  // namespace

CorePipe pipe_of(Path path) {
  if (!is_store(path)) return CorePipe::kMte2;
  return path == Path::kFromUb ? CorePipe::kMte3 : CorePipe::kFixpipe;
}

bool is_unaligned(Rows rows) { return rows.alignment < kSectorBytes; }

Cost copy_cost(const Figures& figures, Path path, Rows rows) {
  struct Way {
    double rate;
    double row_cycles;
    double latency;
  };
  const std::array<Way, 4> ways = {{{figures.ub_load_rate, figures.ub_row_cycles, figures.ub_load_latency},
                                    {figures.l1_load_rate, figures.l1_row_cycles, figures.l1_load_latency},
                                    {figures.ub_store_rate, figures.ub_row_cycles, figures.store_latency},
                                    {figures.fixpipe_store_rate, figures.l1_row_cycles, figures.store_latency}}};
  const Way& way = ways.at(static_cast<size_t>(path));
  return {.busy = std::max({rows.bytes() * unaligned_slowdown(figures, rows) / way.rate, rows.count * way.row_cycles,
                            figures.copy_gap_cycles}),
          .latency = way.latency};
}

double memory_load(const Figures& figures, Rows rows, bool bypasses_l2) {
  const double slowdown = bypasses_l2 && !is_unaligned(rows) ? 1 + (figures.bypass_cost * waste_of(figures, rows))
                                                             : unaligned_slowdown(figures, rows);
  const double lost = figures.short_copy_bytes;
  return rows.bytes() * slowdown * (1 + (lost / (rows.bytes() + (2 * lost))));
}

double slow_repeat_cycles(const Figures& figures, int64_t element_bytes) {
  return figures.slow_repeat_cycles * (element_bytes == 2 ? 2 : 1);
}

Cost vector_cost(const Figures& figures, const VectorWork& work, double elements) {
  const double repeats = std::ceil(elements * static_cast<double>(work.element_bytes) / kRepeatBytes);
  const double each = (work.simple * work.bank_turns) + (work.slow * slow_repeat_cycles(figures, work.element_bytes)) +
                      (work.reductions * figures.reduce_repeat_cycles);
  if (work.is_fused) {
    return {.busy = figures.vector_start_cycles + (repeats * std::max(each / figures.fused_issue_width, 1.0))};
  }
  return {.busy = ((work.simple + work.slow + work.reductions) * figures.vector_start_cycles) + (repeats * each)};
}

double bank_turns(const Figures& figures, std::span<const BankedOperand> operands, int64_t repeats) {
  const auto groups = static_cast<int64_t>(std::min<double>(figures.bank_groups, kMostGroups));
  // Operands that advance together meet in the same way in every repeat.
  const bool is_steady = std::ranges::all_of(
      operands, [&](const BankedOperand& each) { return each.repeat_stride == operands.front().repeat_stride; });
  const int64_t sampled = is_steady ? 1 : std::clamp<int64_t>(repeats, 1, groups);
  double turns = 0;
  for (int64_t repeat = 0; repeat < sampled; ++repeat) turns += turns_of_repeat(operands, repeat, groups);
  return std::max(turns / static_cast<double>(sampled), has_clash(operands, groups) ? 1 + figures.bank_clash_cost : 1);
}

Cost mmad_cost(const Figures& figures, double m, double n, double k, int64_t bits, bool has_hf32) {
  constexpr double kSide = cube::kFractalRows;
  const double width = 8 * cube::kFractalRowBytes / static_cast<double>(bits);  // of a fractal
  const double depth = bits == 32 && !has_hf32 ? figures.float32_depth : width;
  const double fractals = std::ceil(m / kSide) * std::ceil(n / kSide);  // of the result
  return {.busy = figures.mmad_start_cycles + (fractals * in_whole_fractals(k, width) / depth),
          .latency = figures.mmad_latency};
}

Cost l0_load_cost(const Figures& figures, double to_l0a, double to_l0b) {
  const auto cycles = [&](double bytes, double rate) {
    return bytes > 0 ? figures.mte1_start_cycles + (bytes / rate) : 0;
  };
  return {.busy = cycles(to_l0a, figures.l0a_load_rate) + cycles(to_l0b, figures.l0b_load_rate)};
}

}  // namespace tilecalc::timing
