#include "ops/conv2d/blocks.h"

#include <tuple>

namespace tilecalc::conv2d {
namespace {

/// Visits each distinct split among at most `cores`.
template <class Visit>
void for_each_split(int64_t extent, int64_t cores, Visit visit) {
  for (int64_t count = cores; count > 0;) {
    const Split split = Split::among(extent, count);
    visit(split);
    count = split.outer - 1;
  }
}

auto rank_of(const BlockAxes<Split>& blocks) {
  const auto& [pairs, channels, rows, columns] = blocks;
  return std::tuple(pairs.inner * channels.inner * rows.inner * columns.inner,
                    pairs.outer * channels.outer * rows.outer * columns.outer, -pairs.outer, -rows.outer,
                    -columns.outer);
}

}  // namespace

BlockAxes<Split> choose_blocks(const BlockAxes<int64_t>& extents, int64_t cores) {
  const auto whole = [](int64_t extent) { return Split::among(extent, 1); };
  BlockAxes<Split> best{whole(extents.pairs), whole(extents.channels), whole(extents.rows), whole(extents.columns)};
  for_each_split(extents.pairs, cores, [&](const Split& pairs) {
    for_each_split(extents.channels, cores / pairs.outer, [&](const Split& channels) {
      const int64_t left = cores / (pairs.outer * channels.outer);
      for_each_split(extents.rows, left, [&](const Split& rows) {
        const BlockAxes<Split> blocks{pairs, channels, rows, Split::among(extents.columns, left / rows.outer)};
        if (rank_of(blocks) < rank_of(best)) best = blocks;
      });
    });
  });
  return best;
}

}  // namespace tilecalc::conv2d
