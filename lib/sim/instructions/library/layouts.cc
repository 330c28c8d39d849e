// The library's calls that only move elements. Each is a pair of layouts that run through them in the same order.

#include "lib/base/text.h"
#include "lib/sim/instructions/instructions.h"
#include "lib/sim/instructions/library/call.h"

namespace tilecalc::sim {
namespace {

constexpr int64_t kMostAxes = 9;

Types movable_types(const Core& core) { return core.is_950() ? kMovable : kWords | kBytes; }

Axis strips(int64_t columns, int64_t strip_stride) { return {columns, strip_stride, kStrip, 1}; }

struct Route {
  Layout from;
  Layout to;
  int64_t zeroed = 0;  // the target's elements, if it has padding that is set to 0
};

Route route_of_three(const Reordering& given) {
  const auto [first, second, third, unused] = given.shape;
  const Layout from = {{first * second * third}};
  if (given.kind == Reordering::kSwapLast) return {from, {{first, second * third}, {second}, {third, second}}};
  if (given.kind == Reordering::kSwapFirst) return {from, {{first, third}, {second, first * third}, {third}}};
  return {from, {{first}, {second, first}, {third, first * second}}};
}

/// The order is batch, sequence, head, element. Every matrix is padded to whole strips both ways.
Route route_of_heads(const Reordering& given) {
  const auto [batches, heads, length, width] = given.shape;
  const int64_t rows = align_up(length, kStrip);
  const int64_t head_pitch = align_up(width, kStrip);
  const int64_t row_pitch = align_up(heads * width, kStrip);
  const Axis batch{batches, heads * rows * head_pitch};
  const Layout apart = {batch, {length, kStrip}, {heads, rows * head_pitch}, strips(width, rows * kStrip)};
  const Layout together = {{batches, rows * row_pitch}, {length, kStrip}, strips(heads * width, rows * kStrip)};
  switch (given.kind) {
    case Reordering::kHeadsToNd: return {apart, {batch, {length, heads * head_pitch}, {heads, head_pitch}, {width}}};
    case Reordering::kHeadsToNz:
      return {apart, {batch, {length, heads * head_pitch}, {heads, kStrip}, strips(width, heads * kStrip)}};
    case Reordering::kSplitToNd: return {together, {batch, {length, head_pitch}, {heads, rows * head_pitch}, {width}}};
    case Reordering::kSplitToNz: return {together, apart};
    case Reordering::kJoinToNd: return {apart, {{batches, rows * row_pitch}, {length, row_pitch}, {heads * width}}};
    default: return {apart, together};
  }
}

/// In NCDHW, each plane is padded to whole blocks.
Route route_of_images(const Reordering& given) {
  const auto [images, channels, depth, plane] = given.shape;
  const int64_t pitch = align_up(plane, kStrip);
  const Layout plain = {{images, channels * depth * pitch}, {channels, depth * pitch}, {depth, pitch}, {plane}};
  const bool is_fractal = given.kind >= Reordering::kToFractalZ3d;
  const int64_t point = is_fractal ? align_up(images, kStrip) * kStrip : kStrip;
  const int64_t slice = ceil_div(channels, kStrip) * plane * point;
  const Layout tiled = {
      {images, is_fractal ? kStrip : depth * slice}, strips(channels, plane * point), {depth, slice}, {plane, point}};
  if (given.kind == Reordering::kFromNdc1hwc0 || given.kind == Reordering::kFromFractalZ3d) return {tiled, plain};
  return {plain, tiled, (is_fractal ? 1 : images) * depth * slice};
}

Route route_of(const Reordering& given) {
  if (given.kind <= Reordering::kReverse) return route_of_three(given);
  return given.kind >= Reordering::kToNdc1hwc0 ? route_of_images(given) : route_of_heads(given);
}

}  // namespace

void execute(Core& core, const Broadcasting& given) {
  LibraryCall call(core, "Broadcast", given.source.type, movable_types(core));
  core.require_range(given.rank, 1, core.is_950() ? kMostAxes : 2, "rank");
  const std::span from(given.source_shape, given.rank);
  const std::span to(given.target_shape, given.rank);
  Layout stretched(given.rank);
  Layout dense(given.rank);
  // A shape too large for these products is refused before any stride is used.
  uint64_t source_stride = 1;
  uint64_t target_stride = 1;
  for (int64_t axis = given.rank - 1; axis >= 0; --axis) {
    if (from[axis] != 1 && from[axis] != to[axis]) {
      core.stop(Hazard::kBadArgument, "Broadcast cannot stretch [{}] to [{}]", join_numbers(from, ", "),
                join_numbers(to, ", "));
    }
    stretched[axis] = {to[axis], from[axis] == 1 ? 0 : static_cast<int64_t>(source_stride)};
    dense[axis] = {to[axis], static_cast<int64_t>(target_stride)};
    source_stride *= from[axis];
    target_stride *= to[axis];
  }
  const View& source = call.source(given.source, "src", stretched);
  const View& target = call.target(given.target, "dst", dense);
  const bool takes_scratch = from.back() < to.back() && source_stride > 1;
  if (call.start(given.scratch, takes_scratch ? kBlockBytes : 0)) target.set_bytes(source.bytes());
}

void execute(Core& core, const Padding& given) {
  LibraryCall call(core, given.name, given.source.type, kFloats | kIntegers);
  const auto [rows, columns, pitch, is_nz] = given.shape;
  const int64_t width = given.left + columns + given.right;
  require_rows_fit(core, given.shape);
  core.require_range(width, 0, given.target_pitch, "padded width");
  // Rows that stay where they are also keep what follows the padding.
  const bool stays = pitch == given.target_pitch;
  const int64_t copied = stays ? pitch : columns;
  const int64_t written = stays ? pitch : width;
  const View& source = call.source(given.source, "src", {{rows, pitch}, {copied}});
  const View& padded = call.target(given.target, "dst", {{rows, given.target_pitch}, {written}});
  if (!call.start(given.scratch, stays ? 0 : kBlockBytes)) return;
  const std::vector<std::byte> elements = source.bytes();
  const int64_t size = given.source.bits / 8;
  std::vector<std::byte> results(rows * written * size);
  for (int64_t row = 0; row < rows; ++row) {
    std::byte* first = row_of(results, row, written * size).data();
    std::ranges::copy(row_of(elements, row, copied * size), first + (stays ? 0 : given.left * size));
    repeat_element(&given.value.bytes, size, first, given.left * size);
    repeat_element(&given.value.bytes, size, first + ((width - given.right) * size), given.right * size);
  }
  padded.set_bytes(results);
}

void execute(Core& core, const Reordering& given) {
  const bool is_of_images = given.kind >= Reordering::kToNdc1hwc0;
  const bool is_of_three = given.kind <= Reordering::kReverse;
  LibraryCall call(core, given.name, given.source.type,
                   is_of_images ? kShortIntegers | Types{Type::kFloat16, Type::kBfloat16} : movable_types(core));
  double count = 1;
  for (const int64_t extent : given.shape) count *= static_cast<double>(std::max<int64_t>(extent, 1));
  if (count > UINT32_MAX) core.stop(Hazard::kUbOverflow, "{}'s shape has more elements than UB holds", given.name);
  const Route route = route_of(given);
  const View& source = call.source(given.source, "src", route.from);
  const View& padding = call.target(given.target, "dst", {{route.zeroed}});
  const View& target = call.target(given.target, "dst", route.to);
  if (!call.start(given.scratch, is_of_three ? 0 : kBlockBytes)) return;
  const std::vector<std::byte> elements = source.bytes();
  padding.fill({});
  target.set_bytes(elements);
}

}  // namespace tilecalc::sim
