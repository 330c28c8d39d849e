#include "lib/sim/scheduler.h"

#include <list>

#include "lib/sim/fiber.h"

namespace tilecalc::sim {
namespace {

Core* running = nullptr;

struct Block {
  Block(Run& run, uint32_t number, Stacks& stacks, const std::function<void(Core&)>& body)
      : core(run, number, [this] { fiber.pause(); }), fiber(stacks, [&] { body(core); }) {}
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;
  ~Block() {
    if (running == &core) running = nullptr;
  }

  void resume() {
    running = &core;
    fiber.resume();
    running = nullptr;
  }

  Core core;
  Fiber fiber;
};

[[noreturn]] void report_deadlock(const std::list<Block>& waiting, int64_t started, const Launch& launch) {
  const Core& first = waiting.front().core;
  std::string cause =
      fmt::format("{} of the {} blocks have ended without it", started - std::ssize(waiting), launch.block_dim);
  if (started < launch.block_dim) {
    cause = fmt::format("only {} of the {} blocks can run at once", launch.cores, launch.block_dim);
  } else if (std::ssize(waiting) == started) {
    cause = "every other core waits too";
  }
  first.stop(Hazard::kDeadlock, "the core waits for {}, and {}", first.awaited(), cause);
}

}  // namespace

Core* running_core() { return running; }

void run_blocks(Run& run, Stacks& stacks, const std::function<void(Core&)>& body) {
  const Launch& launch = run.launch;
  std::list<Block> under_way;
  int64_t started = 0;
  while (started < launch.block_dim || !under_way.empty()) {
    bool has_moved = false;
    for (auto block = under_way.begin(); block != under_way.end();) {
      if (block->core.can_go_on()) {
        block->resume();
        has_moved = true;
      }
      block = block->fiber.has_ended() ? under_way.erase(block) : std::next(block);
    }
    for (; started < launch.block_dim && std::ssize(under_way) < launch.cores; ++started) {
      const int64_t number = run.variation.is_backwards ? launch.block_dim - 1 - started : started;
      under_way.emplace_back(run, number, stacks, body).resume();
      if (under_way.back().fiber.has_ended()) under_way.pop_back();
      has_moved = true;
    }
    if (!has_moved) report_deadlock(under_way, started, launch);
  }
}

}  // namespace tilecalc::sim
