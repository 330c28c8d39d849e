#include "lib/exec/coverage.h"

#include <algorithm>

#include "lib/tiling/split.h"
#include "test/support/catch.h"
#include "test/support/trial.h"

namespace tilecalc::test {
namespace {

/// A box of random extents, cut into tiles of random extents.
std::vector<Region> random_tiles(Random& random, int64_t& elements) {
  const int64_t planes = random.extent(6);
  const int64_t rows = random.extent(6);
  const int64_t columns = random.extent(9);
  elements = planes * rows * columns;
  const Split by_plane = Split::by_size(planes, random.between(1, planes));
  const Split by_row = Split::by_size(rows, random.between(1, rows));
  const Split by_column = Split::by_size(columns, random.between(1, columns));
  std::vector<Region> tiles;
  for (int64_t index = 0; index < by_plane.outer * by_row.outer * by_column.outer; ++index) {
    const Range column = by_column[index % by_column.outer];
    const Range row = by_row[index / by_column.outer % by_row.outer];
    const Range plane = by_plane[index / by_column.outer / by_row.outer];
    tiles.push_back({.offset = (((plane.begin * rows) + row.begin) * columns) + column.begin,
                     .length = column.size,
                     .rows = {row.size, columns},
                     .planes = {plane.size, rows * columns}});
  }
  return tiles;
}

void spoil(std::vector<Region>& tiles, Random& random) {
  const auto victim = tiles.begin() + random.between(0, std::ssize(tiles) - 1);
  switch (random.between(0, 3)) {
    case 0: tiles.erase(victim); break;
    case 1: tiles.push_back(*victim); break;
    case 2: victim->offset = random.between(0, victim->offset); break;
    default: break;
  }
}

TEST_CASE("the check by ranges agrees with counting every element's writes") {
  Random random(2);
  int proved = 0;
  for (int round = 0; round < 5000; ++round) {
    int64_t elements = 0;
    std::vector<Region> tiles = random_tiles(random, elements);
    spoil(tiles, random);

    std::vector<int> writes(elements);
    WriteLog first;
    WriteLog second;
    for (const Region& tile : tiles) {
      (random.between(0, 4) == 0 ? second : first).add(tile);
      tile.for_each_row([&](Range row) {
        for (int64_t element = row.begin; element < row.end(); ++element) ++writes.at(element);
      });
    }
    Names expected;
    if (std::ranges::min(writes) == 0) expected.emplace_back("unwritten_output");
    if (std::ranges::max(writes) > 1) expected.emplace_back("wrong_result");

    Warnings problems;
    report_coverage("y", elements, std::vector<const WriteLog*>{&first, &second}, problems);
    CAPTURE(round);
    first.add(second);
    if (proves_written_once(first, elements)) {
      REQUIRE(expected.empty());
      ++proved;
    }
    REQUIRE(codes_of(problems) == join(expected, " "));
  }
  CHECK(proved > 500);
}

TEST_CASE("a log of neighbouring tiles stays short") {
  WriteLog log;
  for (int64_t tile = 0; tile < 1000; ++tile) log.add({.offset = tile * 8, .length = 8});
  int regions = 0;
  log.for_each([&](const Region& /*region*/) { ++regions; });
  CHECK(regions == 1);
}

}  // namespace
}  // namespace tilecalc::test
