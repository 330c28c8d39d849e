#include "lib/exec/launch.h"

#include <atomic>
#include <set>
#include <stdexcept>
#include <utility>

#include "lib/model/operator.h"

namespace tilecalc {
namespace {

Global readable(std::string_view name, const Tensor& tensor) {
  return {.name = name,
          .elements = tensor.elements(),
          .element_size = element_size(tensor.type().dtype),
          .readable = tensor.bytes().data()};
}

Global writable(std::string_view name, Tensor& tensor) {
  Global global = readable(name, tensor);
  global.writable = tensor.bytes().data();
  return global;
}

}  // namespace

Execution execute(const Case& request, const Result& result, GlobalMemory& memory, Threads& threads) {
  if (!result.plan) throw std::logic_error("a rejected case cannot run");
  Launch launch(request, *result.plan, memory, threads);
  result.plan->strategy->kernel(launch, *result.plan);
  launch.collect_core_problems();
  for (size_t index = 0; index < result.outputs.size() && !launch.execution_.stopped; ++index) {
    if (result.outputs[index].written) launch.check_output(index);
  }
  return std::move(launch.execution_);
}

Launch::Launch(const Case& request, const Plan& plan, GlobalMemory& memory, Threads& threads)
    : request_(request), memory_(memory), threads_(threads), stages_(plan.strategy->stages(plan)) {
  cores_.reserve(plan.block_dim);
  for (int64_t index = 0; index < plan.block_dim; ++index) {
    cores_.emplace_back(index, plan.block_size, memory.outputs.size());
  }
}

Global Launch::input(size_t index) const {
  return readable(request_.op->signature.inputs.at(index).name, memory_.inputs.at(index));
}

Global Launch::output(size_t index) const {
  Global global = writable(request_.op->signature.outputs.at(index).name, memory_.outputs.at(index));
  global.output = index;
  return global;
}

Global Launch::workspace() const { return writable("the workspace", memory_.workspace); }

const Stage& Launch::stage(std::string_view name) const {
  const auto index = index_of(stages_, name);
  if (!index) throw std::logic_error(fmt::format("the strategy states no stage '{}'", name));
  return stages_[*index];
}

void Launch::run(const Stage& stage, const std::function<void(Core&)>& work) {
  if (execution_.stopped) return;
  check_capacity(stage, request_.platform, execution_.problems);
  std::atomic<bool> stopped = false;
  threads_.for_each(std::ssize(cores_), [&](int64_t index) {
    try {
      work(cores_[index]);
    } catch (const Core::Stopped&) {
      stopped = true;
    }
  });
  execution_.stopped = stopped;
}

// Like cores meet like problems: the first core's report stands for all.
void Launch::collect_core_problems() {
  std::set<std::pair<std::string_view, Hazard>> seen;
  for (const Core& core : cores_) {
    for (const auto& [subject, warning] : core.problems()) {
      if (seen.emplace(subject, warning.hazard).second) execution_.problems.push_back(warning);
    }
  }
}

void Launch::check_output(size_t index) {
  std::vector<const WriteLog*> logs;
  logs.reserve(cores_.size());
  for (const Core& core : cores_) logs.push_back(&core.log(index));
  const Global tensor = output(index);
  check_written_once(tensor.name, tensor.elements, logs, execution_.problems);
}

}  // namespace tilecalc
