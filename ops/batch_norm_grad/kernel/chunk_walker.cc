#include "ops/batch_norm_grad/kernel/chunk_walker.h"

#include <algorithm>
#include <bit>

namespace tilecalc::batch_norm_grad {
namespace {

constexpr size_t kSlotsOfLevel = 256;
constexpr size_t kSlotsOfVector = 64;

/// Adds the upper half to the lower until the first slot has the total.
template <class Slot>
Slot sum_by_halves(std::span<Slot> slots) {
  while (slots.size() > 1) {
    const size_t half = std::bit_ceil(slots.size()) / 2;
    for (size_t i = half; i < slots.size(); ++i) slots[i - half] = slots[i - half] + slots[i];
    slots = slots.first(half);
  }
  return slots.empty() ? Slot() : slots.front();
}

}  // namespace

ChunkWalker::ChunkWalker(Pass& pass, const View& view, const Chunks& chunks)
    : pass_(&pass),
      view_(view),
      chunks_(chunks),
      by_rows_(chunks.mode == ChunkMode::kByRows),
      runs_(by_rows_ ? 1 : view.rows) {
  pass.core().positive(view.columns, "r0Dim");
  pass.core().positive(chunks.sizes.ubRDimFactor, "ubRDimFactor");
  total_.resize(1);
}

const Sums& ChunkWalker::sum() {
  const ChunkSizes& sizes = chunks_.sizes;
  for (int64_t run = 0; run < runs_; ++run) {
    for (int64_t chunk = 0; chunk < sizes.ubRDimLoopNum; ++chunk) {
      const Range values{.begin = chunk * sizes.ubRDimFactor, .size = sizes.ubRDimFactor};
      if (values.begin >= sizes.ubRDimTail) {
        push(0, sum_values(run, values, chunks_.row_sums.generalBinAddTilingData));
        continue;
      }
      const Slot front = sum_half(run, values.begin);
      const Slot back = sum_half(run, values.begin + sizes.ubRDimTailFactor);
      if (by_rows_) {
        push(0, front + back);
      } else {
        push(0, front);
        push(0, back);
      }
    }
  }
  Slot total;
  for (size_t level = 0; level < levels_.size(); ++level) total = total + drain(level);
  total_.dbeta[0] = total.dbeta;
  total_.dgamma[0] = total.dgamma;
  return total_;
}

void ChunkWalker::write_dx(const Sums& sums) {
  const Split pieces = Split::by_size(by_rows_ ? view_.values_of_channel() : view_.columns, chunks_.sizes.ubRDimFactor);
  for (int64_t run = 0; run < runs_; ++run) {
    for (const Range values : pieces) {
      const Place place = place_of(run, values);
      pass_->write_training_dx(place.rows, place.columns, sums);
    }
  }
}

ChunkWalker::Place ChunkWalker::place_of(int64_t run, Range values) const {
  if (!by_rows_) return {.rows = {.begin = run, .size = 1}, .columns = values};
  return {.rows = {.begin = values.begin / view_.columns, .size = values.size / view_.columns},
          .columns = {.begin = 0, .size = view_.columns}};
}

ChunkWalker::Slot ChunkWalker::sum_values(int64_t run, Range values, const RowSum& row_sum) {
  const Place place = place_of(run, values);
  const Sums& sums = pass_->sum_as_row(place.rows, place.columns, row_sum);
  return {.dbeta = sums.dbeta[0], .dgamma = sums.dgamma[0]};
}

/// Half a chunk, with as much of the tail as lies over it.
ChunkWalker::Slot ChunkWalker::sum_half(int64_t run, int64_t first) {
  const ChunkSizes& sizes = chunks_.sizes;
  const RowSum& row_sum = chunks_.row_sums.tailBinAddTilingData;
  const Slot half = sum_values(run, {.begin = first, .size = sizes.ubRDimTailFactor}, row_sum);
  const Range partner{.begin = first + (sizes.ubRDimFactor * sizes.ubRDimLoopNum),
                      .size = std::min(sizes.ubRDimTailFactor, sizes.ubRDimTail - first)};
  return partner.size > 0 ? half + sum_values(run, partner, row_sum) : half;
}

void ChunkWalker::push(size_t level, Slot slot) {
  if (levels_[level].size() == kSlotsOfLevel) {
    Core& core = pass_->core();
    core.stop(Hazard::kOutOfBounds, Message("core {} has more chunks than its cascade has slots", core.index()));
  }
  levels_[level].push_back(slot);
  if (levels_[level].size() == kSlotsOfLevel && level + 1 < levels_.size()) push(level + 1, drain(level));
}

ChunkWalker::Slot ChunkWalker::drain(size_t level) {
  std::span slots(levels_[level]);
  if (!by_rows_) {
    size_t vectors = 0;
    for (size_t first = 0; first < slots.size(); first += kSlotsOfVector) {
      slots[vectors++] = sum_by_halves(slots.subspan(first, std::min(kSlotsOfVector, slots.size() - first)));
    }
    slots = slots.first(vectors);
  }
  const Slot total = sum_by_halves(slots);
  levels_[level].clear();
  return total;
}

}  // namespace tilecalc::batch_norm_grad
