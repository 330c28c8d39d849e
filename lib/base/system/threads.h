#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "lib/base/range.h"

namespace tilecalc {

/// A parallel loop throws this when it was told to stop.
struct Interrupted {};

/// A pool of CPU threads. The calling thread counts as one of them.
class Threads {
 public:
  static constexpr int kMost = 1024;

  /// Returns how many processors this process may use.
  static int available();

  /// Once `stop_test` returns true, no further task starts, and each loop throws `Interrupted`.
  explicit Threads(int count, bool (*stop_test)() = nullptr);
  ~Threads();
  Threads(const Threads&) = delete;
  Threads& operator=(const Threads&) = delete;

  /// Returns a pool of just the calling thread, with the same stop test.
  Threads only_caller() const { return Threads(1, stop_test_); }

  int count() const { return count_; }
  bool must_stop() const { return stop_test_ != nullptr && stop_test_(); }

  /// Equals `for (i = 0; i < tasks; ++i) task(i)`, in any order. It throws what a task throws. Calls do not nest.
  ///
  /// Each thread starts on a stretch of the tasks, the caller on the first, and then helps the others. So it walks
  /// through adjacent memory, and in the next loop of that length it meets what its cache still holds.
  void for_each(int64_t tasks, const std::function<void(int64_t)>& task);

  /// Calls `task` on each piece of `[0, extent)` in the same way. The pieces do not depend on the number of threads.
  void for_each_piece(int64_t extent, int64_t piece_size, const std::function<void(Range)>& task);

 private:
  struct Pool;

  void start_pool();

  int count_;
  bool (*stop_test_)();
  std::unique_ptr<Pool> pool_;  // started on first use
};

}  // namespace tilecalc
