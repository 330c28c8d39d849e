#include "lib/sim/scheduler.h"

#include <algorithm>
#include <list>

#include "lib/sim/fiber.h"

namespace tilecalc::sim {
namespace {

Core* running = nullptr;

struct RunningCore {
  RunningCore(Run& run, uint32_t number, BlockMemories& memories, Stacks& stacks,
              const std::function<void(Core&)>& body)
      : core(run, number, memories, [this] { fiber.pause(); }), fiber(stacks, [&] { body(core); }) {}
  RunningCore(const RunningCore&) = delete;
  RunningCore& operator=(const RunningCore&) = delete;
  ~RunningCore() {
    if (running == &core) running = nullptr;
  }

  void resume() {
    running = &core;
    core.ub().enter(core.run.space.first());
    fiber.resume();
    core.ub().leave(fiber.has_ended());
    running = nullptr;
  }

  Core core;
  Fiber fiber;
};

struct Block {
  Block(Run& run, int64_t number, Stacks& stacks, const std::function<void(Core&)>& body)
      : memories(run.launch, run.shadow_memory) {
    for (int32_t slot = 0; slot < run.block_size(); ++slot) {
      // The cube core starts first, since only its side may know the kernel's type.
      cores.emplace(slot < run.mix.vectors ? cores.end() : cores.begin(), run, (number * run.block_size()) + slot,
                    memories, stacks, body);
    }
    if (run.variation.is_backwards) cores.reverse();
  }

  /// Gives each core a turn, and more while they answer each other. Returns false if none could go on.
  bool take_turn() {
    bool has_moved = false;
    do {
      for (RunningCore& each : cores) {
        if (!each.core.can_go_on()) continue;
        each.resume();
        has_moved = true;
      }
      cores.remove_if([](const RunningCore& each) { return each.fiber.has_ended(); });
    } while (std::ranges::any_of(cores, [](const RunningCore& each) { return each.core.is_answered(); }));
    return has_moved;
  }

  BlockMemories memories;
  std::list<RunningCore> cores;
};

[[noreturn]] void report_deadlock(const std::list<Block>& waiting, int64_t started, const Run& run) {
  const Launch& launch = run.launch;
  int64_t ended = started * run.block_size();
  for (const Block& block : waiting) ended -= std::ssize(block.cores);
  std::string cause = fmt::format("{} of the {} {} have ended without it", ended, launch.block_dim * run.block_size(),
                                  run.block_size() == 1 ? "blocks" : "cores");
  if (started < launch.block_dim) {
    cause = fmt::format("only {} of the {} blocks can run at once", blocks_at_once(run), launch.block_dim);
  } else if (ended == 0) {
    cause = "every other core waits too";
  }
  const Core& first = waiting.front().cores.front().core;
  first.stop(Hazard::kDeadlock, "the core waits for {}, and {}", first.awaited(), cause);
}

}  // namespace

int64_t blocks_at_once(const Run& run) {
  const Launch& launch = run.launch;
  const int64_t by_vectors = run.mix.vectors > 0 ? launch.vector_cores / run.mix.vectors : INT64_MAX;
  const int64_t blocks = run.mix.cubes > 0 ? std::min(launch.cube_cores, by_vectors) : by_vectors;
  if (blocks > 0) return blocks;
  fail("a block of the kernel needs {} and {}, which the platform lacks", count_of(run.mix.cubes, "cube core"),
       count_of(run.mix.vectors, "vector core"));
}

Core* running_core() { return running; }

void run_blocks(Run& run, Stacks& stacks, const std::function<void(Core&)>& body) {
  const Launch& launch = run.launch;
  const int64_t most_under_way = blocks_at_once(run);
  std::list<Block> under_way;
  int64_t started = 0;
  while (started < launch.block_dim || !under_way.empty()) {
    bool has_moved = false;
    for (auto block = under_way.begin(); block != under_way.end();) {
      has_moved = block->take_turn() || has_moved;
      block = block->cores.empty() ? under_way.erase(block) : std::next(block);
    }
    for (; started < launch.block_dim && std::ssize(under_way) < most_under_way; ++started) {
      const int64_t number = run.variation.is_backwards ? launch.block_dim - 1 - started : started;
      under_way.emplace_back(run, number, stacks, body).take_turn();
      if (under_way.back().cores.empty()) under_way.pop_back();
      has_moved = true;
    }
    if (!has_moved) report_deadlock(under_way, started, run);
  }
}

}  // namespace tilecalc::sim
