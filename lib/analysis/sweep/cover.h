#pragma once

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "lib/analysis/sweep/point_summary.h"

// The fewest cases that pin a space down: the two on either side of each boundary, and the smallest of each key.
namespace tilecalc {

struct Surroundings {
  bool is_at_boundary = false;
  std::vector<Point> between{};  // the points at boundaries that lie between it and its neighbours before
};

/// Tiles the neighbours of the point with this ordinal, so that no other point need be remembered, and a shard can
/// decide alone. It overwrites `tiled`.
Surroundings look_around(int64_t ordinal, const PointSummary& summary, TiledPoint& tiled);

class SmallestOfKeys {
 public:
  void offer(const PointSummary& summary, bool is_printed);

  /// Those that no boundary has printed already.
  std::vector<Point> unprinted() const;

 private:
  struct Entry {
    PointSummary summary;
    bool is_printed;
  };

  std::map<std::pair<std::string_view, uint64_t>, Entry> entries_;  // by strategy and key
};

}  // namespace tilecalc
