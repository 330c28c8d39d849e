#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <memory_resource>

#include "lib/sim/core.h"

namespace tilecalc::sim {

class Stacks;

/// Runs launches of one kernel. A launch may take several runs: one that shows the kernel's habits, the one that
/// counts, and some that show whether uninitialised memory reaches an output.
class Simulator {
 public:
  /// `kernel` runs one core to its end, given the arguments of the entry.
  Simulator(AddressSpace& space, Sites& sites, std::function<void(Core&, uint8_t* const*)> kernel);
  ~Simulator();

  /// `file` holds the inputs, and gets the outputs. `before_run` is called before each run.
  Outcome launch(const Launch& launch, int file, const std::function<void()>& before_run);

  /// Those of a program. A launch leaves in each what it has written.
  Allocations allocations;

  /// Gives the outcome of a launch that a signal has ended, with what was found until then. `calls` are return
  /// addresses. The simulator must not be used again.
  Outcome give_up(Hazard hazard, const std::string& message, std::span<const uintptr_t> calls);

 private:
  struct Job {
    const Launch& launch;
    int file;
    const std::function<void()>& before_run;
    Habits habits{};
    std::chrono::steady_clock::duration preparing{};  // the runs' memory, which is part of handing over the tensors
  };

  /// Something that changes with the fill of uninitialised memory.
  struct Effect {
    std::string text;
    Origin origin{};
    Allocation* allocation = nullptr;
    int64_t offset = 0;
  };

  /// Makes `run_` anew, and returns false if the kernel has stopped before its end.
  bool run_once(Job& job, Variation variation, bool keeps_outputs);
  Outcome run_that_counts(Job& job);
  std::vector<Effect> effects_of(Job& job, Variation variation, const Outcome& outcome);
  void report_uninitialised(const UndefinedRead& culprit, const Effect& effect, Outcome& outcome);
  void find_uninitialised(Job& job, Outcome& outcome);

  AddressSpace& space_;
  Sites& sites_;
  std::function<void(Core&, uint8_t* const*)> kernel_;
  std::unique_ptr<Stacks> stacks_;
  std::pmr::unsynchronized_pool_resource shadow_memory_;
  std::unique_ptr<Run> run_;
};

}  // namespace tilecalc::sim
