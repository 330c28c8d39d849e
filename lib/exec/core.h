#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "lib/exec/coverage.h"
#include "lib/model/stage.h"
#include "lib/model/view.h"
#include "lib/tiling/split.h"

namespace tilecalc {

/// A tensor or the workspace, in global memory.
struct Global {
  std::string_view name;
  int64_t elements;
  int64_t element_size;
  ReadView readable;
  WriteView writable{};            // null for an input
  std::optional<size_t> output{};  // its place among the outputs, if its writes are counted
  bool lists_tiles = false;        // whether each write is also kept as it is
};

/// How many more elements all the cores together may read and write. An edited plan can have each of thousands of cores
/// go over the same tensor again and again, within its bounds.
struct Allowance {
  std::atomic<int64_t> reads;
  std::atomic<int64_t> writes;

  bool is_spent() const { return reads < 0 || writes < 0; }
};

/// One simulated core. A kernel reaches global memory only through it, a tile at a time, so that it can check each tile
/// against its buffer and its tensor. The tile is then computed where it lies: no buffer is really filled.
class Core {
 public:
  /// Thrown to leave the kernel, and caught by the `Launch`.
  struct Stopped {};

  struct Problem {
    std::string_view subject;  // a tensor or a buffer: one report of each hazard for it is enough
    Warning warning;
  };

  /// `logs` has an entry for each output. `allowance` may be null.
  Core(int64_t index, int64_t block_size, std::span<WriteLog> logs, Allowance* allowance)
      : index_(index), block_size_(block_size), allowance_(allowance), logs_(logs) {}

  int64_t index() const { return index_; }

  /// Each gives a view from the region's first element on.
  ReadView load(const Buffer& buffer, const Global& source, const Region& region);
  WriteView store(const Buffer& buffer, const Global& target, const Region& region);

  /// The same, for a region that passes through its buffer in pieces. The kernel has `hold` check the largest piece.
  ReadView load(const Global& source, const Region& region);
  WriteView store(const Global& target, const Region& region);

  /// Checks that the buffer has room for a tile of this size.
  void hold(const Buffer& buffer, int64_t bytes);

  /// Returns `value`, or stops if it is not positive: the kernel divides by this field of its struct, or steps by it.
  int64_t positive(int64_t value, std::string_view field);

  /// Ends the run, where a device's behaviour would be undefined.
  [[noreturn]] void stop(Hazard hazard, const Message& message);

  const std::vector<Problem>& problems() const { return problems_; }
  const WriteLog& log(size_t output) const { return logs_[output]; }
  const std::vector<Region>& listed_tiles() const { return listed_tiles_; }

  /// Takes over the record of a stand-in, which did a portion of this core's work.
  void absorb(const Core& stand_in);

 private:
  /// Each returns as much of the region as lies inside the tensor.
  Region check(const Buffer& buffer, const Global& tensor, const Region& region, std::string_view verb);
  Region check_bounds(const Global& tensor, const Region& region, std::string_view verb, bool in_whole_blocks);

  void spend(std::atomic<int64_t> Allowance::* account, const Region& region);
  WriteView record_write(const Global& target, const Region& inside);
  void report(std::string_view subject, Hazard hazard, const Message& message);

  int64_t index_;
  int64_t block_size_;
  Allowance* allowance_;
  std::span<WriteLog> logs_;
  std::vector<Region> listed_tiles_;
  std::vector<Problem> problems_;
};

}  // namespace tilecalc
