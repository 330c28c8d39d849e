// `LoadData` that unfolds an image's windows into the rows of a matrix. Kernels also use it, with a window of one
// pixel, to cut or transpose a plain matrix.

#include <cstring>

#include "lib/sim/instructions/cube/place.h"
#include "lib/sim/instructions/instructions.h"

namespace tilecalc::sim {
namespace {

struct Axis {
  Axis(const Core& core, const WindowAxis& given, int64_t pixels, const int64_t* padding)
      : window{.size = core.narrowed(given.size, 9, "filter size"),
               .stride = core.narrowed(given.stride, 6, "stride"),
               .dilation = core.narrowed(given.dilation, 8, "dilation")},
        extent(core.narrowed(pixels, 15, "l1H or l1W")),
        before(core.narrowed(padding[0], 8, "padList")) {
    const int64_t spare =
        extent + before + core.narrowed(padding[1], 8, "padList") - ((window.size - 1) * window.dilation) - 1;
    windows = spare < 0 ? 0 : (spare / std::max<int64_t>(window.stride, 1)) + 1;
  }

  /// Returns -1 in the padding.
  int64_t pixel_of(int64_t window_number, int64_t tap) const {
    const int64_t pixel = (window_number * window.stride) + (tap * window.dilation) - before;
    return pixel < extent ? std::max<int64_t>(pixel, -1) : -1;
  }

  WindowAxis window;
  int64_t extent;
  int64_t before;
  int64_t windows;
};

/// An image whose channels are in groups of 32 bytes, of which the last may be narrower.
class Image {
 public:
  Image(Core& core, const Unfolding& call, const FeatureMap& map)
      : core_(core),
        local_(core.local_in(MemoryKind::kL1, call.source, "src", kBlockBytes)),
        channels_(core.narrowed(call.channels, 16, "channelSize")),
        vertical_(core, call.vertical, map.height, &map.padding[2]),
        horizontal_(core, call.horizontal, map.width, &map.padding[0]) {}

  int64_t columns() const { return channels_ * vertical_.window.size * horizontal_.window.size; }
  bool is_empty() const { return columns() == 0 || vertical_.extent == 0 || horizontal_.extent == 0; }

  /// Puts a window of the unfolded matrix into `values`, from this row and column on.
  void unfold(Window window, Plain& values, int64_t top, int64_t left) {
    const int64_t width = fractal_columns(local_.bits);
    const int64_t taps = vertical_.window.size * horizontal_.window.size;
    const Range wanted = window.columns.within({.size = columns()});
    for (int64_t column = wanted.begin; column < wanted.end();) {
      const int64_t group = column / (taps * width);
      const int64_t group_width = std::min(width, channels_ - (group * width));
      const int64_t tap = (column - (group * taps * width)) / group_width;
      const int64_t channel = (column - (group * taps * width)) % group_width;
      const int64_t count = std::min(group_width - channel, wanted.end() - column);
      const int64_t first = (group * vertical_.extent * horizontal_.extent * width) + channel;
      std::vector<int64_t> offsets(window.rows.size);
      for (int64_t row = 0; row < window.rows.size; ++row) {
        const int64_t pixel = pixel_of(window.rows.begin + row, tap);
        offsets[row] = pixel < 0 ? -1 : wrapped((first + (pixel * group_width)) * local_.bits / 8);
      }
      take(offsets, ceil_div(count * local_.bits, 8), values, top, left + column - window.columns.begin);
      column += count;
    }
  }

 private:
  int64_t pixel_of(int64_t row, int64_t tap) const {
    if (row >= vertical_.windows * horizontal_.windows) return -1;
    const int64_t y = vertical_.pixel_of(row / horizontal_.windows, tap / horizontal_.window.size);
    const int64_t x = horizontal_.pixel_of(row % horizontal_.windows, tap % horizontal_.window.size);
    return y < 0 || x < 0 ? -1 : (y * horizontal_.extent) + x;
  }

  /// Returns the offset in L1 of a byte of the image. Past the boundary, L1 starts again.
  int64_t wrapped(int64_t byte) const {
    const int64_t offset = local_.offset - base_of(MemoryKind::kL1) + byte;
    return core_.cube.settings.boundary > 0 ? offset % core_.cube.settings.boundary : offset;
  }

  void take(const std::vector<int64_t>& offsets, int64_t bytes, Plain& values, int64_t top, int64_t column) {
    const int64_t own = local_.offset - base_of(MemoryKind::kL1);
    Local source = local_;
    if (core_.cube.settings.boundary > 0) source.buffer = 0;
    Range pending;
    for (const int64_t offset : offsets) {
      if (offset < 0) continue;
      if (offset - own != pending.end()) core_.read(source, std::exchange(pending, {.begin = offset - own}));
      pending.size += bytes;
    }
    core_.read(source, pending);
    for (int64_t row = 0; !core_.is_dry() && row < std::ssize(offsets); ++row) {
      std::byte* target = values.at(top + row, column);
      if (offsets[row] >= 0) {
        std::memcpy(target, source.data + (offsets[row] - own), bytes);
      } else {
        repeat_element(&core_.cube.settings.padding.bytes, std::max(source.bits / 8, 1), target, bytes);
      }
    }
  }

  Core& core_;
  Local local_;
  int64_t channels_;
  Axis vertical_;
  Axis horizontal_;
};

void require_width(const Core& core, const Unfolding& call, bool is_right) {
  const bool transposes = is_right || call.transposes;
  if (call.source.bits <= 32 && (!transposes || call.source.bits >= (core.is_950() ? 8 : 16))) return;
  core.stop(Hazard::kUnsupportedType, "this chip has no {} of {} {}", call.name, call.source.type,
            is_right ? "into L0B" : "in this form");
}

}  // namespace

void execute(Core& core, const Unfolding& call) {
  core.begin(call.name, Pipe::kMte1);
  const CubeSettings& settings = core.cube.settings;
  const bool is_right = memory_of(core, call.target) == MemoryKind::kL0B;
  const bool transposes = is_right || call.transposes;
  require_width(core, call, is_right);
  Image image(core, call, call.uses_right_map ? settings.right_map : settings.left_map);
  const Window first{
      .rows = {core.narrowed(call.first_row, 16, "mStartPt"), core.narrowed(call.rows, 16, "mExtension")},
      .columns = {core.narrowed(call.first_column, 16, "kStartPt"), core.narrowed(call.columns, 16, "kExtension")}};
  const int64_t repeats = core.narrowed(settings.repeats, 8, "repeatTime");
  if (image.is_empty() || first.rows.size == 0 || first.columns.size == 0 || repeats == 0) return;

  const Place target(core,
                     core.local_in(is_right ? MemoryKind::kL0B : MemoryKind::kL0A, call.target, "dst", kFractalBytes));
  const int64_t width = fractal_columns(target.bits);
  const bool is_along_depth = settings.repeats_along_depth;
  const int64_t height = align_up(first.rows.size, transposes ? width : kFractalRows);
  const int64_t length = align_up(first.columns.size, width);
  // Only L0A of 910B keeps whole squares of 32-bit elements.
  const bool is_in_bands = !is_right && !core.is_950();
  const int64_t rows = align_up(height * (is_along_depth ? 1 : repeats), transposes && is_in_bands ? kFractalRows : 1);
  const int64_t columns = align_up(length * (is_along_depth ? repeats : 1), transposes ? kFractalRows : 1);
  target.require_room(rows * columns * target.bits / 8);
  Plain values(core, target.bits, rows, columns);
  const int64_t stride = core.narrowed(settings.repeat_stride, 16, "repeatStride");
  for (int64_t repeat = 0; repeat < repeats; ++repeat) {
    const int64_t down = is_along_depth ? 0 : repeat;
    const int64_t along = is_along_depth ? repeat : 0;
    image.unfold({.rows = first.rows.shifted(down * stride * kFractalRows),
                  .columns = first.columns.shifted(along * stride * width)},
                 values, down * height, along * length);
  }
  if (transposes) values = values.transposed(core);
  const int64_t group_rows =
      call.has_target_stride ? core.narrowed(settings.target_stride, 16, "dstStride") * kFractalRows : values.rows;
  target.store(is_in_bands ? Layout::of_bands(width, kFractalRows * values.columns)
                           : Layout::of_groups(width, group_rows * width),
               values);
}

}  // namespace tilecalc::sim
