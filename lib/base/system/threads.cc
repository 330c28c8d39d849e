#include "lib/base/system/threads.h"

#include <sched.h>

#include <atomic>
#include <chrono>
#include <exception>
#include <thread>
#include <unsupported/Eigen/CXX11/ThreadPool>
#include <utility>

#include "lib/base/error.h"

namespace tilecalc {
namespace {

/// The state that the threads share during one call of `for_each`.
struct Loop {
  int64_t tasks = 0;
  std::function<void(int64_t)> run_task;
  std::atomic<int64_t> next = 0;
  std::atomic<int64_t> ended = 0;
  std::atomic<bool> failed = false;
  std::exception_ptr failure;
  Eigen::Notification all_ended;

  void work() {
    int64_t taken = 0;
    for (int64_t index = next++; index < tasks; index = next++, ++taken) {
      try {
        if (!failed) run_task(index);
      } catch (...) {
        if (!failed.exchange(true)) failure = std::current_exception();
      }
    }
    if (taken > 0 && ended.fetch_add(taken) + taken == tasks) all_ended.Notify();
  }

  /// Spins briefly before it sleeps, because the last task usually ends sooner than a sleeping thread would wake.
  void wait() {
    const auto spin_until = std::chrono::steady_clock::now() + std::chrono::microseconds(200);
    while (ended < tasks && std::chrono::steady_clock::now() < spin_until) std::this_thread::yield();
    if (ended < tasks) all_ended.Wait();
  }
};

/// Eigen's pool hangs in its constructor if a thread cannot start. This records the failure instead.
struct CheckedThreadStarter : Eigen::StlThreadEnvironment {
  EnvThread* CreateThread(std::function<void()> body) const {  // NOLINT(readability-identifier-naming): Eigen's name
    try {
      return new EnvThread(std::move(body));
    } catch (const std::exception&) {
      *has_failed = true;
      return nullptr;
    }
  }

  bool* has_failed = nullptr;
};

}  // namespace

struct Threads::Pool : Eigen::ThreadPoolTempl<CheckedThreadStarter> {
  using ThreadPoolTempl::ThreadPoolTempl;
};

int Threads::available() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? std::min(CPU_COUNT(&allowed), kMost) : kMost;
}

Threads::Threads(int count, bool (*stop_test)()) : count_(count), stop_test_(stop_test) {}
Threads::~Threads() = default;

void Threads::start_pool() {
  bool has_failed = false;
  auto pool = std::make_unique<Pool>(count_ - 1, CheckedThreadStarter{{}, &has_failed});
  if (has_failed) {
    pool->Cancel();
    fail("the system cannot start {} threads; give a lower --threads", count_);
  }
  pool_ = std::move(pool);
}

void Threads::for_each(int64_t tasks, const std::function<void(int64_t)>& task) {
  const auto run_task = [&](int64_t index) {
    if (must_stop()) throw Interrupted();
    task(index);
  };
  const int64_t helpers = std::min<int64_t>(count_, tasks) - 1;
  if (helpers <= 0) {
    for (int64_t index = 0; index < tasks; ++index) run_task(index);
    return;
  }
  if (!pool_) start_pool();

  // The loop is shared so that the caller need not wait for a helper that wakes late and finds no task left.
  const auto loop = std::make_shared<Loop>();
  loop->tasks = tasks;
  loop->run_task = run_task;
  for (int64_t helper = 0; helper < helpers; ++helper) pool_->Schedule([loop] { loop->work(); });
  loop->work();
  loop->wait();
  if (loop->failure) std::rethrow_exception(std::exchange(loop->failure, nullptr));
}

void Threads::for_each_piece(int64_t extent, int64_t piece_size, const std::function<void(Range)>& task) {
  for_each(ceil_div(extent, piece_size), [&](int64_t index) {
    task({.begin = index * piece_size, .size = std::min(piece_size, extent - (index * piece_size))});
  });
}

}  // namespace tilecalc
