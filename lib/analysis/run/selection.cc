#include "lib/analysis/run/selection.h"

#include <algorithm>

#include "lib/analysis/run/generate.h"
#include "lib/tiling/split.h"

namespace tilecalc {
namespace {

constexpr int64_t kLongestPiece = 32768;
constexpr int64_t kSampledRun = 16;

/// Cuts the tile's rows into runs of `kSampledRun` elements, and returns the run with its `ordinal`-th element.
Range run_at(const Region& tile, int64_t ordinal) {
  const int64_t row = ordinal / tile.length;
  const int64_t start =
      tile.offset + (row / tile.rows.count * tile.planes.stride) + (row % tile.rows.count * tile.rows.stride);
  return Split::by_size(tile.length, kSampledRun)[ordinal % tile.length / kSampledRun].shifted(start);
}

}  // namespace

Selection all_of(int64_t elements, int64_t terms) {
  constexpr int64_t kTermsOfPiece = int64_t{1} << 25;
  constexpr int64_t kBatchInFirstCache = 1024;
  const int64_t piece_size = std::clamp(kTermsOfPiece / std::max<int64_t>(terms, 1), kSampledRun, kLongestPiece);
  // Neighbouring sums share operands, which a reference prepares once for a batch.
  Selection selection{.pieces = {}, .batch = terms > 0 ? piece_size : kBatchInFirstCache};
  for (const Range piece : pieces_of({.size = elements}, piece_size)) selection.pieces.push_back(piece);
  return selection;
}

Selection sample_of(std::span<const Region> tiles, int64_t terms, uint64_t seed) {
  // Scattered runs cost more for each term than whole rows do.
  constexpr int64_t kTermsOfSample = kMostVerifiedMultiplyAdds / 8;
  constexpr int64_t kMostRuns = 65536;
  const int64_t affordable = std::min(kTermsOfSample / kSampledRun / std::max<int64_t>(terms, 1), kMostRuns);
  const int64_t seeded_runs = 1 + (affordable / std::max<int64_t>(std::ssize(tiles), 1));
  std::vector<Range> runs;
  for (const Region& tile : tiles) {
    runs.push_back(run_at(tile, 0));
    runs.push_back(run_at(tile, tile.elements() - 1));
    const uint64_t stream = split_mix(seed, tile.offset);
    for (int64_t run = 0; run < seeded_runs; ++run) {
      runs.push_back(run_at(tile, static_cast<int64_t>(split_mix(stream, run) % tile.elements())));
    }
  }
  std::ranges::sort(runs, {}, &Range::begin);
  const auto repeats = std::ranges::unique(runs, {}, &Range::begin);
  runs.erase(repeats.begin(), repeats.end());
  return {.pieces = std::move(runs), .batch = kSampledRun};
}

}  // namespace tilecalc
