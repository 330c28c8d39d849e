#include "ops/batch_norm_grad/tiling/outlines.h"

namespace tilecalc::batch_norm_grad {

std::vector<Dimension> dimensions_of(const View& view, const View& tile) {
  return {{"r1", view.rows, tile.rows}, {"a", view.channels, tile.channels}, {"r0", view.columns, tile.columns}};
}

Outline outline_by_channels(const View& view, const View& tile, const Division::RangeOfCore& channels_of,
                            int64_t reads) {
  const int64_t elements = view.elements();
  const int64_t channels = view.channels;
  return {.divisions = {Division::along("main", dimensions_of(view, tile), kChannelAxis, channels_of)},
          .traffic = {.inputs = {reads * elements, reads * elements, channels, channels, channels},
                      .outputs = {elements, channels, channels}}};
}

}  // namespace tilecalc::batch_norm_grad
