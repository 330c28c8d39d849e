#include "lib/model/outline.h"

#include "lib/base/numbers.h"

namespace tilecalc {
namespace {

Box whole_of(const std::vector<Dimension>& dimensions) {
  Box box;
  for (const Dimension& dimension : dimensions) box.push_back({.size = dimension.extent});
  return box;
}

/// Cuts a run of tiles into what lies before the whole slices of `axis`, those slices, and what lies after them.
/// `box` is fixed on the axes before, and whole on the others.
void add_boxes(std::span<const Dimension> dimensions, size_t axis, Range run, Box box, std::vector<Box>& boxes) {
  if (run.size <= 0) return;
  int64_t tiles_of_slice = 1;
  for (const Dimension& inner : dimensions.subspan(axis + 1)) tiles_of_slice *= ceil_div(inner.extent, inner.tile);
  const auto select = [&](int64_t first, int64_t count) {
    const Dimension& dimension = dimensions[axis];
    const Range slices{.begin = first * dimension.tile, .size = count * dimension.tile};
    box[axis] = slices.within({.size = dimension.extent});
  };
  const auto add_part_of = [&](int64_t slice) {
    select(slice, 1);
    add_boxes(dimensions, axis + 1, run.shifted(-slice * tiles_of_slice).within({.size = tiles_of_slice}), box, boxes);
  };
  const int64_t first_whole = ceil_div(run.begin, tiles_of_slice);
  const int64_t end_whole = run.end() / tiles_of_slice;
  if (run.begin % tiles_of_slice != 0) add_part_of(first_whole - 1);
  if (first_whole < end_whole) {
    select(first_whole, end_whole - first_whole);
    boxes.push_back(box);
  }
  if (run.end() % tiles_of_slice != 0 && first_whole <= end_whole) add_part_of(end_whole);
}

}  // namespace

Division Division::along(std::string_view name, const std::vector<Dimension>& dimensions, size_t shared,
                         const RangeOfCore& range_of) {
  return {.name = name, .dimensions = dimensions, .share_of = [=](int64_t core) {
            Box box = whole_of(dimensions);
            box[shared] = range_of(core).within(box[shared]);
            return elements_in(box) > 0 ? std::vector<Box>{box} : std::vector<Box>();
          }};
}

Division Division::by_tiles(std::string_view name, const std::vector<Dimension>& dimensions,
                            const RangeOfCore& tiles_of) {
  return {.name = name, .dimensions = dimensions, .share_of = [=](int64_t core) {
            std::vector<Box> boxes;
            add_boxes(dimensions, 0, tiles_of(core), whole_of(dimensions), boxes);
            return boxes;
          }};
}

Box Division::whole() const { return whole_of(dimensions); }

int64_t Division::elements_in(const Box& box) {
  int64_t elements = 1;
  for (const Range& range : box) elements = saturating_multiply(elements, range.size);
  return elements;
}

int64_t Division::tiles_in(const Box& box) const {
  int64_t tiles = 1;
  for (size_t axis = 0; axis < box.size(); ++axis) {
    const int64_t tile = dimensions[axis].tile;
    tiles = saturating_multiply(tiles, tile > 0 ? ceil_div(box[axis].size, tile) : 0);
  }
  return tiles;
}

}  // namespace tilecalc
