#include "lib/exec/threads.h"

#include <sched.h>

#include <atomic>
#include <exception>
#include <mutex>
#include <unsupported/Eigen/CXX11/ThreadPool>

namespace tilecalc {

struct Threads::Pool : Eigen::ThreadPool {
  using Eigen::ThreadPool::ThreadPool;
};

int Threads::available() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? std::min(CPU_COUNT(&allowed), kMost) : kMost;
}

Threads::Threads(int count, bool (*stop_test)()) : count_(count), stop_test_(stop_test) {}
Threads::~Threads() = default;

void Threads::for_each(int64_t tasks, const std::function<void(int64_t)>& task) {
  const auto start = [&](int64_t index) {
    if (must_stop()) throw Interrupted();
    task(index);
  };
  const int64_t helpers = std::min<int64_t>(count_, tasks) - 1;
  if (helpers <= 0) {
    for (int64_t index = 0; index < tasks; ++index) start(index);
    return;
  }
  if (!pool_) pool_ = std::make_unique<Pool>(count_ - 1);

  std::atomic<int64_t> next = 0;
  std::once_flag failed;
  std::exception_ptr failure;
  const auto work = [&] {
    try {
      for (int64_t index = next++; index < tasks; index = next++) start(index);
    } catch (...) {
      next = tasks;
      std::call_once(failed, [&] { failure = std::current_exception(); });
    }
  };
  Eigen::Barrier done(static_cast<unsigned>(helpers));
  for (int64_t helper = 0; helper < helpers; ++helper) {
    pool_->Schedule([&] {
      work();
      done.Notify();
    });
  }
  work();
  done.Wait();
  if (failure) std::rethrow_exception(failure);
}

void Threads::for_each_piece(int64_t extent, int64_t piece_size, const std::function<void(Range)>& task) {
  const Split pieces = Split::by_size(extent, piece_size);
  for_each(pieces.outer, [&](int64_t index) { task(pieces[index]); });
}

}  // namespace tilecalc
