// `LoadData` of whole fractals.

#include <cstring>

#include "lib/sim/instructions/cube/place.h"
#include "lib/sim/instructions/instructions.h"

namespace tilecalc::sim {
namespace {

/// A loop over units. Its steps count fractals.
struct Loop {
  int64_t count = 1;
  int64_t source_step = 0;
  int64_t target_step = 0;
};

/// Every form is two loops over units. A unit is a fractal, or a square of several that is transposed as a whole.
struct Walk {
  int64_t start = 0;
  Loop outer{};
  Loop inner{};
  Loop parts{};
};

/// A square has its fractals one below the other, or with elements of 32 bits, side by side.
int64_t parts_of_square(int64_t bits) { return bits == 32 ? 2 : fractal_columns(bits) / kFractalRows; }

Walk rectangle_of(const Core& core, const FractalLoad& load) {
  if (!core.is_950()) core.stop(Hazard::kBadArgument, "this chip has no LoadData with LoadData2DParamsV2");
  const int64_t down = core.narrowed(load.count, 8, "mStep");
  const int64_t along = core.narrowed(load.count_along_depth, 8, "kStep");
  const int64_t source_stride = static_cast<int32_t>(load.source_stride);
  const int64_t target_stride = core.narrowed(load.target_stride, 16, "dstStride");
  Walk walk{.start = core.narrowed(load.start, 32, "mStartPosition") +
                     (core.narrowed(load.start_along_depth, 24, "kStartPosition") * std::abs(source_stride)),
            .outer = {along, source_stride, target_stride},
            .inner = {down, 1, 1}};
  if (!load.transposes) return walk;
  const int64_t parts = parts_of_square(load.source.bits);
  const bool is_wide = load.source.bits == 32;
  if ((is_wide ? along : down) % parts != 0) {
    core.stop(Hazard::kBadArgument, "LoadData transposes squares of {} fractals, and its {} is {}", parts,
              is_wide ? "kStep" : "mStep", is_wide ? along : down);
  }
  walk.outer = is_wide ? Loop{along / parts, parts * source_stride, 1} : Loop{along, source_stride, parts};
  walk.inner = is_wide ? Loop{down, 1, parts * target_stride} : Loop{down / parts, parts, target_stride};
  walk.parts = is_wide ? Loop{parts, source_stride, target_stride} : Loop{parts, 1, 1};
  return walk;
}

Walk walk_of(const Core& core, const FractalLoad& load) {
  if (load.form == FractalLoad::kRectangle) return rectangle_of(core, load);
  if (load.form == FractalLoad::kLine && load.transposes && load.source.bits != 16 && !core.is_950()) {
    core.stop(Hazard::kUnsupportedType, "LoadData transposes only elements of 16 bits, and is given {}",
              load.source.type);
  }
  if (load.source.bits == 32 && load.form == FractalLoad::kSpreadSquares) {
    core.refuse("LoadData2dTransposeParamsV2 for 32 bits");
  }
  if (load.form == FractalLoad::kLine && load.transposes && load.source.bits != 16) {
    core.refuse("LoadData2DParams with ifTranspose for other elements than those of 16 bits");
  }
  const int64_t parts = load.transposes ? parts_of_square(load.source.bits) : 1;
  const int64_t unit = load.form == FractalLoad::kSquares ? parts : 1;
  const int64_t stride = core.narrowed(load.source_stride, 16, "srcStride") * unit;
  return {.start = core.narrowed(load.start, 16, "startIndex") * unit,
          .inner = {.count = core.narrowed(load.count, 8, "repeatTimes"),
                    .source_step = load.is_backwards ? -stride : stride,
                    .target_step = core.narrowed(load.target_stride, 16, "dstGap") + 1},
          .parts = {.count = parts,
                    .source_step = core.narrowed(load.source_part_gap, 16, "srcFracGap") + 1,
                    .target_step = core.narrowed(load.target_part_gap, 16, "dstFracGap") + 1}};
}

void transpose_squares(Core& core, const Place& source, const Place& target, const Walk& walk) {
  const int64_t width = fractal_columns(source.bits);
  const int64_t fractal = kFractalRows * width;
  const auto layout_for = [&](int64_t step) { return Layout{width, width, step * fractal, step * fractal}; };
  const Range side{.size = std::max(width, kFractalRows)};
  for (int64_t square = 0; square < walk.inner.count; ++square) {
    const Plain values = source.shifted(square * walk.inner.source_step * fractal)
                             .load(layout_for(walk.parts.source_step), {side, side});
    target.shifted(square * walk.inner.target_step * fractal)
        .store(layout_for(walk.parts.target_step), values.transposed(core));
  }
}

void move_fractals(const Place& source, const Place& target, Loop loop) {
  const bool is_one_run = loop.source_step == 1 && loop.target_step == 1;
  const int64_t bytes = (is_one_run ? loop.count : 1) * kFractalBytes;
  for (int64_t unit = 0; unit < (is_one_run ? 1 : loop.count); ++unit) {
    const int64_t offset = unit * loop.source_step * kFractalBytes;
    source.read({offset, bytes});
    target.store(unit * loop.target_step * kFractalBytes, source.data() + offset, bytes);
  }
}

}  // namespace

void execute(Core& core, const FractalLoad& load) {
  const std::optional<MemoryKind> from = memory_of(core, load.source);
  const std::optional<MemoryKind> to = memory_of(core, load.target);
  core.begin(load.name, from ? Pipe::kMte1 : Pipe::kMte2);
  const bool is_to_l0 = to == MemoryKind::kL0A || to == MemoryKind::kL0B;
  if (from ? from != MemoryKind::kL1 || !is_to_l0
           : load.transposes || (to != MemoryKind::kL1 && (!is_to_l0 || core.is_950()))) {
    core.stop(Hazard::kBadArgument, "{} moves from L1 to L0A or L0B, or without transposing, from global memory to {}",
              load.name, core.is_950() ? "L1" : "one of the three");
  }
  if (load.source.bits > 32) require_type(core, load.source.type, kWords | kBytes);
  const Walk walk = walk_of(core, load);
  if (walk.inner.count == 0) return;
  const Place source(core, load.source, "src");
  const Place target(core, load.target, "dst");
  const int64_t fractal = kFractalBytes * 8 / source.bits;
  for (int64_t line = 0; line < walk.outer.count; ++line) {
    const Place from_line = source.shifted((walk.start + (line * walk.outer.source_step)) * fractal);
    const Place to_line = target.shifted(line * walk.outer.target_step * fractal);
    load.transposes ? transpose_squares(core, from_line, to_line, walk) : move_fractals(from_line, to_line, walk.inner);
  }
}

void execute(Core& core, const CompanionLoad& load) {
  core.begin("LoadData", Pipe::kMte1);
  const bool is_left = memory_of(core, load.target) == MemoryKind::kL0A && core.is_950();
  const Place target(core, companion_of(core, core.local_in(is_left ? MemoryKind::kL0A : MemoryKind::kL0B, load.target,
                                                            "dst", kFractalBytes)));
  const Place source(core, core.local_in(MemoryKind::kL1, load.source, core.is_950() ? "srcMx" : "idx", kBlockBytes));
  const int64_t unit = kFractalBytes / companion_ratio(core.run.launch);
  const int64_t source_pitch = core.narrowed(load.source_stride, 16, "srcStride") * unit;
  const int64_t target_pitch = core.narrowed(load.target_stride, 16, "dstStride") * unit;
  Range bytes{.begin = (core.narrowed(load.first_row, 16, "xStartPosition") * source_pitch) +
                       (core.narrowed(load.first_column, 16, "yStartPosition") * unit),
              .size = core.narrowed(load.columns, 8, "yStep") * unit};
  for (int64_t row = 0, rows = core.narrowed(load.rows, 8, "xStep"); row < rows; ++row, bytes.begin += source_pitch) {
    source.read(bytes);
    target.store(row * target_pitch, source.data() + bytes.begin, bytes.size);
  }
}

}  // namespace tilecalc::sim
