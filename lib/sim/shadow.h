#pragma once

#include <array>
#include <cstdint>
#include <iterator>
#include <map>
#include <memory_resource>

#include "lib/base/range.h"
#include "lib/sim/clocks.h"

namespace tilecalc::sim {

/// What has happened to a byte.
struct History {
  Access write{};
  std::array<Access, 3> reads{};  // since the write. Atomic updates count here, as they do not race with each other
  bool is_defined = false;
  bool is_kernels_own = false;  // its own scalar code has stored the byte, so that even a dry run has the value

  bool operator==(const History&) const = default;
};

/// The history of each byte of a memory. Neighbours with equal histories share an entry, so that the cost of an
/// instruction follows the number of its rows, and not their length.
class Shadow {
 public:
  explicit Shadow(std::pmr::memory_resource* memory) : runs_(memory) { runs_.emplace(0, History()); }

  /// Calls `change(Range, History&)` for each part of the bytes, in order.
  template <class Change>
  void update(Range bytes, Change change) {
    auto run = split(std::prev(runs_.upper_bound(bytes.begin)), bytes.begin);
    while (run->first < bytes.end()) {
      auto next = std::next(run);
      if (next == runs_.end() || next->first > bytes.end()) next = split(run, bytes.end());
      change(Range{.begin = run->first, .size = next->first - run->first}, run->second);
      merge_with_previous(run);
      run = next;
    }
    merge_with_previous(run);
  }

  /// Calls `look(Range, const History&)` in the same way.
  template <class Look>
  void visit(Range bytes, Look look) const {
    if (bytes.size <= 0) return;
    for (auto run = std::prev(runs_.upper_bound(bytes.begin)); run != runs_.end() && run->first < bytes.end(); ++run) {
      const int64_t end = std::next(run) == runs_.end() ? bytes.end() : std::next(run)->first;
      look(Range{.begin = run->first, .size = end - run->first}.within(bytes), run->second);
    }
  }

 private:
  using Runs = std::pmr::map<int64_t, History>;  // each lasts until the next starts

  Runs::iterator split(Runs::iterator run, int64_t at) {
    return run->first == at ? run : runs_.emplace_hint(std::next(run), at, run->second);
  }

  void merge_with_previous(Runs::iterator run) {
    if (run != runs_.begin() && std::prev(run)->second == run->second) runs_.erase(run);
  }

  Runs runs_;
};

}  // namespace tilecalc::sim
