#include "lib/analysis/run/selection.h"

#include <algorithm>
#include <memory>
#include <tuple>

#include "lib/analysis/run/generate.h"
#include "lib/tiling/split.h"

namespace tilecalc {
namespace {

constexpr int64_t kSampledRun = 16;

// A run's lists stay in the first cache, and those of a piece of a product in the second.
constexpr int64_t kLongestRun = 512;
constexpr int64_t kMostRows = 128;
constexpr int64_t kMostColumns = 144;

/// Cuts the tile's rows into runs of `kSampledRun` elements, and returns the run with its `ordinal`-th element.
Range run_at(const Region& tile, int64_t ordinal) {
  const int64_t row = ordinal / tile.length;
  const int64_t start =
      tile.offset + (row / tile.rows.count * tile.planes.stride) + (row % tile.rows.count * tile.rows.stride);
  return Split::by_size(tile.length, kSampledRun)[ordinal % tile.length / kSampledRun].shifted(start);
}

/// Long sums come in fewer rows, so that a small output still has a piece for each thread.
int64_t most_rows(const Products& products) {
  constexpr int64_t kTermsOfPiece = int64_t{1} << 27;
  const int64_t terms_of_row = std::max<int64_t>(products.terms, 1) * std::min(products.columns, kMostColumns);
  return std::clamp<int64_t>(kTermsOfPiece / terms_of_row, 8, kMostRows);
}

}  // namespace

Selection all_of(int64_t elements, const std::optional<Products>& products) {
  if (!products || elements == 0) {
    const Split pieces = Split::by_size(elements, kLongestRun);
    return {.pieces = pieces.outer, .runs_of = [=](int64_t piece, Runs& runs) {
              runs.starts.assign(1, pieces[piece].begin);
              runs.length = pieces[piece].size;
            }};
  }
  const Products stack = *products;
  const Split rows = Split::among(stack.rows, ceil_div(stack.rows, most_rows(stack)));
  const Split columns = Split::by_size(stack.columns, kMostColumns);
  return {.pieces = elements / stack.rows / stack.columns * rows.outer * columns.outer,
          .runs_of = [=](int64_t piece, Runs& runs) {
            const Range down = rows[piece % rows.outer].shifted(piece / rows.outer / columns.outer * stack.rows);
            const Range across = columns[piece / rows.outer % columns.outer];
            runs.starts.clear();
            for (int64_t row = down.begin; row < down.end(); ++row) {
              runs.starts.push_back((row * stack.columns) + across.begin);
            }
            runs.length = across.size;
          }};
}

Selection selection_of(std::span<const Range> runs, const Products& products) {
  // A tile of an edited plan may go on in the next row.
  std::vector<Range> in_rows;
  for (const Range run : runs) {
    for_each_row(run, products.columns,
                 [&](int64_t row, Range columns) { in_rows.push_back(columns.shifted(row * products.columns)); });
  }
  const auto columns_of = [&](Range run) {
    return std::tuple(run.begin / products.columns / products.rows, run.begin % products.columns, run.size);
  };
  std::ranges::sort(in_rows, {}, [&](Range run) { return std::pair(columns_of(run), run.begin); });
  const auto pieces = std::make_shared<std::vector<Runs>>();
  for (const Range run : in_rows) {
    const bool joins = !pieces->empty() && std::ssize(pieces->back().starts) < most_rows(products) &&
                       columns_of({pieces->back().starts.front(), pieces->back().length}) == columns_of(run);
    if (!joins) pieces->push_back({.starts = {}, .length = run.size});
    pieces->back().starts.push_back(run.begin);
  }
  return {.pieces = std::ssize(*pieces), .runs_of = [=](int64_t piece, Runs& own) { own = (*pieces)[piece]; }};
}

std::vector<Range> sample_of(std::span<const Region> tiles, int64_t terms, uint64_t seed) {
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
  return runs;
}

}  // namespace tilecalc
