#include "ops/batch_norm_grad/tiling/outlines.h"

#include "lib/base/numbers.h"

namespace tilecalc::batch_norm_grad {

std::vector<Dimension> dimensions_of(const View& view, const View& tile) {
  return {{"r1", view.rows, tile.rows}, {"a", view.channels, tile.channels}, {"r0", view.columns, tile.columns}};
}

View tile_of(const Division& division) {
  const std::vector<Dimension>& all = division.dimensions;
  return {all[kRowAxis].tile, all[kChannelAxis].tile, all[kColumnAxis].tile};
}

TileCopy Loops::copy_of(const View& tile) const {
  TileCopy copy{.element_bytes = static_cast<double>(size_)};
  const bool cuts_columns = tile.columns < view_.columns;
  if (!cuts_columns && tile.channels >= view_.channels) return copy;
  const int64_t row = cuts_columns ? tile.columns : tile.channels * view_.columns;
  copy.row_bytes = row * size_;
  copy.alignment = alignment_of((row | ((cuts_columns ? 1 : view_.channels) * view_.columns)) * size_);
  return copy;
}

VectorLoop Loops::sums(const View& tile) const {
  return {.loads = {copy_of(tile), copy_of(tile)}, .work = {.simple = size_ < 4 ? 6.0 : 4.0, .is_fused = true}};
}

VectorLoop Loops::dx(const View& tile, bool reads_x, std::optional<double> elements_since) const {
  TileCopy load = copy_of(tile);
  if (elements_since) load.reuse = {.distance = *elements_since * 3 * static_cast<double>(size_)};
  const size_t inputs = reads_x ? 2 : 1;
  const size_t casts = size_ < 4 ? inputs + 1 : 0;
  return {.loads = std::vector(inputs, load),
          .work = {.simple = static_cast<double>((reads_x ? 5 : 1) + casts), .is_fused = true},
          .stores = {copy_of(tile)}};
}

std::shared_ptr<const Routine> routine_of(std::vector<Loop> loops) {
  return std::make_shared<Routine>(Routine{.loops = std::move(loops), .unchecked = kReductions});
}

Outline outline_by_channels(const Plan& plan, const View& view, const View& tile,
                            const Division::RangeOfCore& channels_of, int64_t reads) {
  const int64_t elements = view.elements();
  const int64_t channels = view.channels;
  const Loops loops(view, plan.dtype);
  std::vector<Loop> both;
  if (reads == 1) {
    VectorLoop loop = loops.dx(tile, /*reads_x=*/true);
    loop.work.simple += loops.sums(tile).work.simple;
    both = {{.division = 0, .body = loop}};
  } else {
    const double under_way =
        static_cast<double>(view.values_of_channel()) *
        static_cast<double>(std::min(saturating_multiply(tile.channels, plan.block_dim), channels));
    both = {{.division = 0, .body = loops.sums(tile)},
            {.division = 0, .body = loops.dx(tile, /*reads_x=*/true, under_way)}};
  }
  return {.divisions = {Division::along("main", dimensions_of(view, tile), kChannelAxis, channels_of)},
          .traffic = {.inputs = {reads * elements, reads * elements, channels, channels, channels},
                      .outputs = {elements, channels, channels}},
          .routine = routine_of(std::move(both))};
}

}  // namespace tilecalc::batch_norm_grad
