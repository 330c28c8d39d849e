#include "lib/base/system/threads.h"

#include <sched.h>

#include <atomic>
#include <chrono>
#include <exception>
#include <thread>
#include <unsupported/Eigen/CXX11/ThreadPool>
#include <utility>
#include <vector>

#include "lib/base/error.h"
#include "lib/base/system/caches.h"

namespace tilecalc {
namespace {

/// The tasks that one thread starts on.
struct alignas(kCacheLineBytes) Stretch {
  std::atomic<int64_t> next = 0;
  int64_t end = 0;
};

/// The state that the threads share during one call of `for_each`.
struct Loop {
  Loop(int64_t count, int64_t threads, std::function<void(int64_t)> task)
      : tasks(count), run_task(std::move(task)), stretches(threads) {
    for (int64_t thread = 0; thread < threads; ++thread) {
      stretches[thread].next = tasks * thread / threads;
      stretches[thread].end = tasks * (thread + 1) / threads;
    }
  }

  int64_t tasks;
  std::function<void(int64_t)> run_task;
  std::vector<Stretch> stretches;
  std::atomic<bool> failed = false;
  std::exception_ptr failure;
  std::atomic<int64_t> ended = 0;
  Eigen::Notification all_ended;

  void work(size_t thread) {
    for (size_t turn = 0; turn < stretches.size() && ended < tasks; ++turn) {
      work_on(stretches[(thread + turn) % stretches.size()]);
    }
  }

  void work_on(Stretch& stretch) {
    int64_t taken = 0;
    for (int64_t index = stretch.next++; index < stretch.end; index = stretch.next++, ++taken) {
      try {
        if (!failed) run_task(index);
      } catch (...) {
        if (!failed.exchange(true)) failure = std::current_exception();
      }
    }
    if (taken > 0 && ended.fetch_add(taken) + taken == tasks) all_ended.Notify();
  }

  /// Spins briefly before it sleeps, because the last task usually ends sooner than a sleeping thread would wake. At
  /// first it does not even yield, which takes as long as a small loop.
  void wait() {
    using Clock = std::chrono::steady_clock;
    const Clock::time_point start = Clock::now();
    for (Clock::duration waited{}; ended < tasks && waited < std::chrono::microseconds(200);
         waited = Clock::now() - start) {
      if (waited > std::chrono::microseconds(5)) std::this_thread::yield();
    }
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
  const auto loop = std::make_shared<Loop>(tasks, helpers + 1, run_task);
  for (int64_t helper = 0; helper < helpers; ++helper) {
    pool_->Schedule([loop, pool = pool_.get()] { loop->work(pool->CurrentThreadId() + 1); });
  }
  loop->work(0);
  loop->wait();
  if (loop->failure) std::rethrow_exception(std::exchange(loop->failure, nullptr));
}

void Threads::for_each_piece(int64_t extent, int64_t piece_size, const std::function<void(Range)>& task) {
  for_each(ceil_div(extent, piece_size), [&](int64_t index) {
    task({.begin = index * piece_size, .size = std::min(piece_size, extent - (index * piece_size))});
  });
}

}  // namespace tilecalc
