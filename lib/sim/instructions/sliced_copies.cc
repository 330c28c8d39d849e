// The forms of `DataCopy` between global memory and UB that the device makes of many plain copies.

#include "lib/sim/instructions/instructions.h"
#include "lib/tiling/split.h"

namespace tilecalc::sim {
namespace {

constexpr int64_t kMostAxes = 8;
constexpr int64_t kStripWidth = 16;
constexpr int64_t kRowsOfCopy = 2048;

Operand moved(Operand operand, int64_t elements) {
  operand.address += elements * operand.bits / 8;
  return operand;
}

/// Gives the element at which each piece starts.
std::vector<int64_t> starts_of(const Core& core, std::span<const Slice> slices, int64_t length) {
  std::vector<int64_t> starts = {0};
  int64_t stride = 1;
  for (const Slice& slice : slices) {
    const int64_t piece = &slice == slices.data() ? length : 1;
    if (&slice != slices.data()) core.require_range(slice.blocks, 1, 1, "burstLen of an outer axis");
    core.require_range(slice.last, slice.first, slice.extent, "endIndex");
    const int64_t count = (slice.last - slice.first + 1 + slice.gap) / (piece + slice.gap);
    if (count * std::ssize(starts) > core.run.launch.ub_size / kBlockBytes) {
      core.stop(Hazard::kUbOverflow, "DataCopy's slices have more pieces than UB has blocks");
    }
    std::vector<int64_t> outer;
    for (int64_t number = 0; number < count; ++number) {
      for (const int64_t start : starts) {
        outer.push_back(start + ((slice.first + (number * (piece + slice.gap))) * stride));
      }
    }
    starts = std::move(outer);
    core.require_range(slice.extent, 0, INT64_MAX / 8 / stride, "shapeValue");
    stride *= std::max<int64_t>(slice.extent, 1);
  }
  return starts;
}

}  // namespace

void execute(Core& core, const SlicedCopy& given) {
  core.begin("DataCopy", Pipe::kS);
  core.require_range(given.rank, 1, kMostAxes, "dimValue");
  const int64_t blocks = given.source_slices->blocks;
  core.require_range(blocks, 1, UINT16_MAX, "burstLen");
  core.require_range(given.target_slices->blocks, blocks, blocks, "burstLen of dst");
  const int64_t length = blocks * kBlockBytes * 8 / given.source.bits;
  const std::vector<int64_t> from = starts_of(core, std::span(given.source_slices, given.rank), length);
  const std::vector<int64_t> to = starts_of(core, std::span(given.target_slices, given.rank), length);
  if (from.size() != to.size()) {
    core.stop(Hazard::kBadArgument, "DataCopy's slices give {} pieces of src, and {} of dst", from.size(), to.size());
  }
  for (size_t piece = 0; piece < from.size(); ++piece) {
    execute(core, Copy{.name = "DataCopy",
                       .way = given.way,
                       .form = Copy::kBlocks,
                       .target = moved(given.target, to[piece]),
                       .source = moved(given.source, from[piece]),
                       .length = blocks});
  }
}

void execute(Core& core, const StripCopy& given) {
  core.begin("DataCopy", Pipe::kS);
  core.require_range(given.matrices, 0, 4095, "ndNum");
  core.require_range(given.rows, 0, 8192, "nValue");
  core.require_range(given.columns, 0, 8192, "dValue");
  if (given.columns % kStripWidth != 0) {
    core.stop(Hazard::kBadArgument, "DataCopy's dValue is {}, which is no multiple of 16", given.columns);
  }
  const int64_t bits = given.source.bits;
  if (bits < 16) core.refuse("DataCopy from NZ to ND for elements of one byte");
  const int64_t gap = given.target_row_stride - kStripWidth;
  if (given.rows > 1) core.require_range(given.target_row_stride, given.columns, UINT16_MAX, "dstDStride");
  for (int64_t matrix = 0; matrix < given.matrices; ++matrix) {
    for (int64_t strip = 0; strip < given.columns / kStripWidth; ++strip) {
      const int64_t from = (matrix * given.source_matrix_stride) + (strip * given.source_strip_stride);
      const int64_t to = (matrix * given.target_matrix_stride) + (strip * kStripWidth);
      for (const Range rows : pieces_of({.size = given.rows}, kRowsOfCopy)) {
        execute(core, Copy{.name = "DataCopy",
                           .way = Copy::kOut,
                           .form = Copy::kLongBytes,
                           .target = moved(given.target, to + (rows.begin * given.target_row_stride)),
                           .source = moved(given.source, from + (rows.begin * kStripWidth)),
                           .length = kStripWidth * bits / 8,
                           .rows = rows.size,
                           .target_gap = std::max<int64_t>(gap, 0) * bits / 8});
      }
    }
  }
}

}  // namespace tilecalc::sim
