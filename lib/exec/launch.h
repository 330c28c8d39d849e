#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "lib/exec/core.h"
#include "lib/exec/tensor.h"
#include "lib/exec/threads.h"
#include "lib/model/case.h"
#include "lib/model/result.h"

namespace tilecalc {

/// The device's global memory. The lists follow the operator's signature.
struct GlobalMemory {
  std::vector<Tensor> inputs;
  std::vector<Tensor> outputs;
  Tensor workspace;  // the kernel's own part, as float32
};

struct Execution {
  Warnings problems;
  bool stopped = false;  // the kernel did not reach its end
};

/// Runs the plan's kernel on `block_dim` cores, and checks capacity, bounds and that each output is written once.
Execution execute(const Case& request, const Result& result, GlobalMemory& memory, Threads& threads);

/// What a kernel sees of the device.
class Launch {
 public:
  Global input(size_t index) const;
  Global output(size_t index) const;
  Global workspace() const;

  /// One of the stages that the strategy states.
  const Stage& stage(std::string_view name) const;

  /// Every core reserves the stage's buffers and does its `work`; then they meet at a barrier.
  /// Once a core has stopped, later stages do not start.
  void run(const Stage& stage, const std::function<void(Core&)>& work);

 private:
  friend Execution execute(const Case& request, const Result& result, GlobalMemory& memory, Threads& threads);

  Launch(const Case& request, const Plan& plan, GlobalMemory& memory, Threads& threads);
  void collect_core_problems();
  void check_output(size_t index);

  const Case& request_;
  GlobalMemory& memory_;
  Threads& threads_;
  Stages stages_;
  std::vector<Core> cores_;
  Execution execution_;
};

}  // namespace tilecalc
