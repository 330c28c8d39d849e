#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "lib/base/system/threads.h"
#include "lib/exec/core.h"
#include "lib/model/operator.h"

namespace tilecalc {

/// One of `count` nearly equal portions of a core's work.
struct Portion {
  int64_t index;
  int64_t count;

  /// Which of the core's tiles this portion has. The range may be empty.
  Range of(int64_t tiles) const {
    return Shares{.big_count = tiles % count, .big = (tiles / count) + 1, .small = tiles / count}[index];
  }
};

/// What a kernel sees of the device.
class Launch {
 public:
  using Kernel = void (*)(Launch&, const Plan&);

  /// Runs `kernel` on the plan's cores. It checks the capacity of the memories, the bounds of every access, and that
  /// each element of the `outputs` that are to be written is written once.
  static Execution execute(Kernel kernel, const Case& request, const Plan& plan, std::span<const Output> outputs,
                           GlobalMemory& memory, Threads& threads, ListTiles list_tiles);

  Global input(size_t index) const;
  Global output(size_t index) const;
  Global workspace(Dtype dtype = Dtype::kFloat32) const;

  int64_t cores() const { return std::ssize(cores_); }

  /// Finds one of the stages that the strategy states.
  const Stage& stage(std::string_view name) const;

  /// Every core reserves the stage's buffers and does its `work`; then they meet at a barrier.
  /// Once a core has stopped, later stages do not start.
  void run(const Stage& stage, const std::function<void(Core&)>& work);

  /// The same, but one thread takes `together` adjacent cores at once, so that their narrow tiles make wide ones.
  void run_together(const Stage& stage, int64_t together, const std::function<void(std::span<Core>)>& work);

  /// Like `run`, for a kernel whose tiles are independent, so that threads can share the work of a few cores.
  void run_in_portions(const Stage& stage, const std::function<void(Core&, Portion)>& work);

  /// Like `run`, but on the calling thread alone, for `work` that is too quick to be worth a second one.
  void run_on_one_thread(const Stage& stage, const std::function<void(Core&)>& work);

  /// What all the cores have written to an output so far.
  WriteLog written(size_t output) const;

  /// Returns true if that is surely each element once, so that a kernel may compute the output in any pieces.
  bool has_covered(size_t output) const;

  bool has_stopped() const { return execution_.stopped; }

  /// For the arithmetic of tiles that a stage has only checked. Fewer pieces than `pieces_wanted` leave some idle.
  Threads& threads() const { return threads_; }
  int64_t pieces_wanted() const { return threads_.count() == 1 ? 1 : int64_t{4} * threads_.count(); }

 private:
  Launch(const Case& request, const Plan& plan, GlobalMemory& memory, Threads& threads, ListTiles list_tiles);
  void limit_work();
  std::vector<Core> new_cores(int64_t each, std::vector<WriteLog>& logs) const;
  void run_tasks(const Stage& stage, Threads& threads, int64_t tasks, const std::function<void(int64_t)>& task);
  void collect_from_cores();
  void check_output(size_t index);

  const Case& request_;
  GlobalMemory& memory_;
  Threads& threads_;
  ListTiles list_tiles_;
  Stages stages_;
  std::unique_ptr<Allowance> allowance_;  // of an edited plan
  std::vector<WriteLog> logs_;
  std::vector<Core> cores_;
  Warnings problems_;
  Execution execution_;
};

}  // namespace tilecalc
