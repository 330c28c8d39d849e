#include "lib/exec/launch.h"

#include <algorithm>
#include <atomic>
#include <set>
#include <stdexcept>
#include <utility>

#include "lib/tiling/audit.h"

namespace tilecalc {
namespace {

Global readable(std::string_view name, const Tensor& tensor, Dtype dtype) {
  return {.name = name,
          .elements = std::ssize(tensor.bytes()) / element_size(dtype),
          .element_size = element_size(dtype),
          .readable = {dtype, tensor.bytes().data()}};
}

Global writable(std::string_view name, Tensor& tensor, Dtype dtype) {
  Global global = readable(name, tensor, dtype);
  global.writable = {dtype, tensor.bytes().data()};
  return global;
}

}  // namespace

Execution Launch::execute(Kernel kernel, const Case& request, const Plan& plan, std::span<const Output> outputs,
                          GlobalMemory& memory, Threads& threads, ListTiles list_tiles) {
  Launch launch(request, plan, memory, threads, list_tiles);
  kernel(launch, plan);
  launch.collect_from_cores();
  for (size_t index = 0; index < outputs.size() && !launch.execution_.stopped; ++index) {
    if (outputs[index].written) launch.check_output(index);
  }
  std::ranges::transform(launch.problems_, std::back_inserter(launch.execution_.problems), problem_of);
  return std::move(launch.execution_);
}

Launch::Launch(const Case& request, const Plan& plan, GlobalMemory& memory, Threads& threads, ListTiles list_tiles)
    : request_(request),
      memory_(memory),
      threads_(threads),
      list_tiles_(list_tiles),
      stages_(request.op->stages(plan).value_or(Stages())) {
  check_cores(request, plan, problems_);
  if (plan.unedited) limit_work();
  execution_.cores = plan.cores();
  cores_ = new_cores(1, logs_);
}

// A right plan writes each element once. It reads each a few times, or at most twice for each product that it sums.
void Launch::limit_work() {
  constexpr int64_t kSpare = int64_t{1} << 22;
  const auto times = [](int64_t factor, const std::vector<Tensor>& tensors) {
    int64_t elements = kSpare;
    for (const Tensor& tensor : tensors) elements += factor * tensor.elements();
    return elements;
  };
  const int64_t products = std::min(request_.op->multiply_adds(request_).value_or(0), INT64_MAX / 8);
  allowance_ = std::make_unique<Allowance>();
  allowance_->reads = times(64, memory_.inputs) + (2 * products);
  allowance_->writes = times(8, memory_.outputs);
}

/// Makes `each` objects for every core of the plan. Their logs share one allocation, which a small run would notice.
std::vector<Core> Launch::new_cores(int64_t each, std::vector<WriteLog>& logs) const {
  const size_t outputs = memory_.outputs.size();
  logs.resize(execution_.cores * each * outputs);
  std::vector<Core> cores;
  cores.reserve(execution_.cores * each);
  for (int64_t index = 0; index < execution_.cores; ++index) {
    for (int64_t copy = 0; copy < each; ++copy) {
      cores.emplace_back(index, request_.platform.block_size, std::span(logs).subspan(cores.size() * outputs, outputs),
                         allowance_.get());
    }
  }
  return cores;
}

Global Launch::input(size_t index) const {
  const Tensor& tensor = memory_.inputs.at(index);
  return readable(request_.op->signature.inputs.at(index).name, tensor, tensor.type().dtype);
}

Global Launch::output(size_t index) const {
  Tensor& tensor = memory_.outputs.at(index);
  Global global = writable(request_.op->signature.outputs.at(index).name, tensor, tensor.type().dtype);
  global.output = index;
  global.lists_tiles = index == 0 && list_tiles_ == ListTiles::kYes;
  return global;
}

Global Launch::workspace(Dtype dtype) const { return writable("the workspace", memory_.workspace, dtype); }

const Stage& Launch::stage(std::string_view name) const {
  const auto index = index_of(stages_, name);
  if (!index) throw std::logic_error(fmt::format("the strategy states no stage '{}'", name));
  return stages_[*index];
}

void Launch::run(const Stage& stage, const std::function<void(Core&)>& work) {
  run_tasks(stage, threads_, std::ssize(cores_), [&](int64_t index) { work(cores_[index]); });
}

void Launch::run_together(const Stage& stage, int64_t together, const std::function<void(std::span<Core>)>& work) {
  const Split groups = Split::by_size(std::ssize(cores_), together);
  run_tasks(stage, threads_, groups.outer,
            [&](int64_t index) { work(std::span(cores_).subspan(groups[index].begin, groups[index].size)); });
}

void Launch::run_in_portions(const Stage& stage, const std::function<void(Core&, Portion)>& work) {
  constexpr int64_t kTasks = 256;  // whatever the number of threads, so that reports do not depend on it
  const int64_t portions = ceil_div(kTasks, std::max<int64_t>(std::ssize(cores_), 1));
  std::vector<WriteLog> logs;
  std::vector<Core> stand_ins = new_cores(portions, logs);
  run_tasks(stage, threads_, std::ssize(stand_ins),
            [&](int64_t task) { work(stand_ins[task], {.index = task % portions, .count = portions}); });
  for (const Core& stand_in : stand_ins) cores_[stand_in.index()].absorb(stand_in);
}

void Launch::run_on_one_thread(const Stage& stage, const std::function<void(Core&)>& work) {
  Threads one_thread = threads_.only_caller();
  run_tasks(stage, one_thread, std::ssize(cores_), [&](int64_t index) { work(cores_[index]); });
}

WriteLog Launch::written(size_t output) const {
  WriteLog all;
  for (const Core& core : cores_) all.add(core.log(output));
  return all;
}

bool Launch::has_covered(size_t output) const {
  return !execution_.stopped && proves_written_once(written(output), memory_.outputs[output].elements());
}

void Launch::run_tasks(const Stage& stage, Threads& threads, int64_t tasks, const std::function<void(int64_t)>& task) {
  if (execution_.stopped) return;
  check_capacity(stage, request_.platform, problems_);
  std::atomic<bool> stopped = false;
  threads.for_each(tasks, [&](int64_t index) {
    try {
      task(index);
    } catch (const Core::Stopped&) {
      stopped = true;
    }
  });
  execution_.stopped = stopped;
}

void Launch::collect_from_cores() {
  if (allowance_ && allowance_->is_spent()) {
    // How far each core has come depends on the threads, so none of their reports is given.
    return warn(problems_, Hazard::kWrongResult, "the cores go over the same elements again and again");
  }
  // Cores with the same work meet the same problems, so the first core's report stands for all.
  std::set<std::pair<std::string_view, Hazard>> seen;
  for (const Core& core : cores_) {
    for (const auto& [subject, warning] : core.problems()) {
      if (seen.emplace(subject, warning.hazard).second) problems_.push_back(warning);
    }
    std::ranges::copy(core.listed_tiles(), std::back_inserter(execution_.tiles));
  }
}

void Launch::check_output(size_t index) {
  if (has_covered(index)) return;
  std::vector<const WriteLog*> logs;
  logs.reserve(cores_.size());
  for (const Core& core : cores_) logs.push_back(&core.log(index));
  const Global tensor = output(index);
  report_coverage(tensor.name, tensor.elements, logs, problems_);
}

}  // namespace tilecalc
