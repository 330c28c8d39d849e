#include "ops/batch_norm_grad/tiling/chunks.h"

#include <algorithm>

namespace tilecalc::batch_norm_grad {
namespace {

constexpr int64_t kSetAside = 7680;  // for the small buffers, whatever the block size
constexpr int64_t kBigBuffers = 2 * kDoubleBuffer;

Chunks folded_chunks(ChunkMode mode, int64_t size, int64_t count, int64_t run, const Units& units) {
  const int64_t tail = run - (size * count);
  const int64_t half = ceil_div(size, 2);
  const int64_t half_aligned = align_up(half, units.floats_per_block);
  const int64_t whole_halves = 2 * (tail / size);
  return {.mode = mode,
          .row_sums = {.generalBinAddTilingData = row_sum_over(power_of_two_up_to(size)),
                       .tailBinAddTilingData = row_sum_over(power_of_two_up_to(half))},
          .sizes = {.ubRDimFactor = size,
                    .ubRDimFactorAlign = align_up(size, units.floats_per_block),
                    .ubRDimLoopNum = count,
                    .ubRDimTail = tail,
                    .ubRDimTailFactor = half,
                    .ubRDimTailFactorAlign = half_aligned,
                    .ubRDimTailLoopNum = whole_halves,
                    .ubRDimTailTail = tail - (whole_halves * half),
                    .ubRDimTailTailFactor = half,
                    .ubRDimTailTailFactorAlign = half_aligned,
                    .ubRDimTailTailLoopNum = 2}};
}

Chunks one_chunk(int64_t values, const Units& units) {
  return {
      .mode = ChunkMode::kByRows,
      .row_sums = {.generalBinAddTilingData = row_sum_over(power_of_two_up_to(values)),
                   .tailBinAddTilingData = row_sum_over(1)},
      .sizes = {
          .ubRDimFactor = values, .ubRDimFactorAlign = align_up(values, units.floats_per_block), .ubRDimLoopNum = 1}};
}

}  // namespace

std::variant<Chunks, Refusal> cut_into_chunks(const View& view, const Units& units, int64_t ub) {
  const int64_t buffer = wrapping_budget(ub, kSetAside, kBigBuffers);
  if (buffer < kFloatBytes) {
    return reject("UB has {} bytes, and less the {} set aside a chunk holds no value, by which CANN divides", ub,
                  kSetAside);
  }
  const int64_t row_bytes = kFloatBytes * view.columns;
  if (align_up(2 * row_bytes, units.block) > buffer) {
    return folded_chunks(ChunkMode::kByColumns, std::min(view.columns, buffer / kFloatBytes),
                         power_of_two_up_to(std::max<int64_t>(1, row_bytes / buffer)), view.columns, units);
  }
  const int64_t values = view.values_of_channel();
  if (align_up(kFloatBytes * values, units.block) <= buffer) return one_chunk(values, units);
  const int64_t rows = align_down(buffer / row_bytes, 2);
  if (rows > view.rows) {
    return reject("a chunk takes {} rows and a channel has {}, so CANN's ubRDimLoopNum is undefined", rows, view.rows);
  }
  return folded_chunks(ChunkMode::kByRows, rows * view.columns, power_of_two_up_to(view.rows / rows), values, units);
}

Buffers chunk_buffers(std::string_view stage, const Chunks& chunks, const Units& units) {
  const int64_t scratch = chunks.row_sums.generalBinAddTilingData.scratch_bytes(units.block);
  const int64_t half = chunks.sizes.ubRDimTailFactor;
  Buffers buffers(stage, units.block);
  if (chunks.mode == ChunkMode::kByRows) {
    buffers.doubled({"dy", "x"}, {align_up(units.element * chunks.sizes.ubRDimFactor, 2 * units.block)})
        .doubled({"mean", "rstd", "dbeta", "dgamma"}, {units.block})
        .single({"dbeta scratch", "dgamma scratch"}, {scratch})
        .single({"cascade"}, {6656});
  } else {
    buffers.doubled({"dy"}, {2, units.element, align_up(half, units.per_block)})
        .doubled({"x"}, {2, kFloatBytes, align_up(half, units.floats_per_block)})
        .doubled({"mean", "rstd"}, {units.block})
        .single({"scratch"}, {scratch})
        .single({"dbeta cascade", "dgamma cascade"}, {3072});
  }
  return buffers;
}

void audit_chunk_budget(int64_t ub, Warnings& warnings) {
  if (ub < kSetAside) {
    warn(warnings, Hazard::kIntegerWrap,
         "{} bytes are set aside from a UB of {}, which wraps, so a channel is loaded whole however large it is",
         kSetAside, ub);
  }
}

void audit_chunk_sums(const Chunks& chunks, Warnings& warnings) {
  const ChunkSizes& sizes = chunks.sizes;
  const int64_t in_chunks = sizes.ubRDimFactor * sizes.ubRDimLoopNum;
  if (sizes.ubRDimTail > 0 && sizes.ubRDimFactor % 2 != 0) {
    warn(warnings, Hazard::kWrongResult,
         "ubRDimFactor {} is odd, so two halves of {} reach into the next chunk and values are summed twice "
         "(ubRDimTailTail is {})",
         sizes.ubRDimFactor, sizes.ubRDimTailFactor, sizes.ubRDimTailTail);
  } else if (sizes.ubRDimTail > in_chunks) {
    warn(warnings, Hazard::kWrongResult, "ubRDimTail {} is folded onto only {} values, so the sums are wrong",
         sizes.ubRDimTail, in_chunks);
  }
}

}  // namespace tilecalc::batch_norm_grad
