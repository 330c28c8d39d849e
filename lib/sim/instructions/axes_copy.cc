// The 950's copies of up to five axes, which its manual calls NDDMA.

#include <algorithm>
#include <cstring>

#include "lib/sim/instructions/instructions.h"
#include "lib/sim/instructions/values.h"

namespace tilecalc::sim {
namespace {

constexpr int64_t kLongestAxis = (1 << 20) - 1;
constexpr int64_t kLongestSourceStride = (int64_t{1} << 40) - 1;

int64_t padded_count(const CopyAxis& axis) { return axis.left_padding + axis.count + axis.right_padding; }

struct Steps {
  int64_t stride;  // in bytes
  int64_t count;
};

using Footprint = std::array<Steps, AxesCopy::kMostAxes>;

template <class Function>
void for_each_offset(std::span<const Steps> axes, int64_t offset, Function& function) {
  if (axes.empty()) return function(offset);
  for (int64_t index = 0; index < axes.back().count; ++index) {
    for_each_offset(axes.first(axes.size() - 1), offset + (index * axes.back().stride), function);
  }
}

/// Calls `function(Range)` for each run of bytes that the axes reach, in whatever order makes those longest.
template <class Function>
void for_each_run(Footprint footprint, int64_t size, Function function) {
  std::ranges::sort(footprint, {}, &Steps::stride);
  std::span<const Steps> axes = footprint;
  for (; !axes.empty() && (axes.front().stride <= size || axes.front().count == 1); axes = axes.subspan(1)) {
    size += axes.front().stride * (axes.front().count - 1);
  }
  auto at = [&](int64_t offset) { function(Range{offset, size}); };
  for_each_offset(axes, 0, at);
}

/// A null source stands for the constant padding.
void copy_axis(const AxesCopy& copy, int64_t size, size_t position, const std::byte* source, std::byte* target) {
  const CopyAxis& axis = copy.axes[position];
  if (position == 0 && source != nullptr && padded_count(axis) == axis.count && axis.target_stride == 1 &&
      axis.source_stride <= 1) {
    return repeat_element(source, axis.source_stride == 0 ? size : axis.count * size, target, axis.count * size);
  }
  for (int64_t index = 0; index < padded_count(axis); ++index) {
    const int64_t nearest = std::clamp<int64_t>(index - axis.left_padding, 0, axis.count - 1);
    const bool is_constant = source == nullptr || (nearest != index - axis.left_padding && !copy.repeats_edges);
    const std::byte* from = is_constant ? nullptr : source + (nearest * axis.source_stride * size);
    std::byte* to = target + (index * axis.target_stride * size);
    if (position > 0) {
      copy_axis(copy, size, position - 1, from, to);
    } else {
      std::memcpy(to, is_constant ? static_cast<const void*>(&copy.padding) : from, size);
    }
  }
}

}  // namespace

void execute(Core& core, const AxesCopy& copy) {
  core.begin("DataCopy", Pipe::kMte2);
  if (std::ranges::any_of(copy.axes, [](const CopyAxis& axis) { return axis.count == 0; })) return;
  const int64_t size = std::max(copy.target.bits / 8, 1);
  core.require_range(size, 1, sizeof(Scalar), "size of an element");
  Footprint sources{};
  Footprint targets{};
  int64_t count = 1;
  for (size_t position = 0; position < sources.size(); ++position) {
    const CopyAxis& axis = copy.axes[position];
    core.require_range(axis.count, 0, kLongestAxis, "loopSize");
    // An axis of one element uses no stride, and kernels leave any value there.
    if (axis.count > 1) core.require_range(axis.source_stride, 0, kLongestSourceStride, "loopSrcStride");
    if (padded_count(axis) > 1) core.require_range(axis.target_stride, 0, kLongestAxis, "loopDstStride");
    count *= padded_count(axis);
    core.require_range(count, 0, kLongestAxis, "count of elements");
    sources.at(position) = {.stride = axis.count > 1 ? axis.source_stride * size : 0, .count = axis.count};
    targets.at(position) = {.stride = axis.target_stride * size, .count = padded_count(axis)};
  }
  const Local target = core.local(copy.target, "dst", size);
  const Global source = core.global(copy.source, "src");
  for_each_run(targets, size, [&](Range run) { core.write(target, run); });
  for_each_run(sources, size, [&](Range run) { core.read(source.shifted(run.begin), run.size); });
  if (!core.is_dry()) copy_axis(copy, size, sources.size() - 1, source.data(), target.data);
}

}  // namespace tilecalc::sim
