#include "lib/plugin/client/kernels.h"

#include <algorithm>

#include "lib/base/numbers.h"
#include "lib/model/convert.h"
#include "lib/plugin/client/build/kernel.h"
#include "lib/plugin/client/build/macros.h"

namespace tilecalc::plugin {
namespace {

/// Each has a process, so a sweep over many keys must not keep them all.
constexpr size_t kMostCompiled = 64;

constexpr std::string_view kHasNoKernel = "since the plugin has no kernel";

void hand_over(const PreparedLaunch& prepared, const GlobalMemory& memory, const TensorFileInMemory& file) {
  const std::vector<sim::LaunchTensor>& tensors = prepared.launch.tensors;
  file.resize(prepared.file_bytes);
  for (size_t index = 0; index < prepared.inputs.size(); ++index) {
    if (const std::optional<size_t> position = prepared.inputs[index]) {
      file.write(tensors[*position].initial_offset.value_or(tensors[*position].file_offset),
                 memory.inputs[index].bytes());
    }
  }
  for (size_t index = 0; index < prepared.outputs.size(); ++index) {
    const std::optional<size_t> position = prepared.outputs[index];
    if (!position) continue;
    file.write(tensors[*position].file_offset, memory.outputs[index].bytes());
    if (const std::optional<double> value = prepared.initial_values[index]) {
      Tensor initial(memory.outputs[index].type());
      const Dtype dtype = initial.type().dtype;
      fill({dtype, initial.bytes().data()}, initial.elements(),
           is_integer(dtype) ? std::clamp(*value, lowest_finite(dtype), highest_finite(dtype)) : *value);
      file.write(tensors[*position].initial_offset.value_or(0), initial.bytes());
    }
  }
  if (tensors.empty() || tensors.back().role != sim::Role::kShapes) return;
  file.write(tensors.back().file_offset, std::vector(tensors.back().bytes, std::byte{0xFF}));
}

Execution execution_of(sim::Outcome outcome, const PreparedLaunch& prepared, const std::string& source) {
  outcome.tensors.resize(prepared.launch.tensors.size() + 1);
  KernelTrace trace{.workspace_bytes = outcome.tensors.back().moved_bytes,
                    .places = std::move(outcome.places),
                    .stages = std::move(outcome.stages),
                    .seconds = outcome.seconds,
                    .printed = std::move(outcome.printed)};
  if (outcome.estimate) trace.estimate = std::make_shared<const Estimate>(*std::move(outcome.estimate));
  // A tensor that is updated in place counts as an output.
  const auto take = [&](std::optional<size_t> position) {
    return position ? std::exchange(outcome.tensors[*position], {}) : TensorTrace();
  };
  std::ranges::transform(prepared.outputs, std::back_inserter(trace.outputs), take);
  std::ranges::transform(prepared.inputs, std::back_inserter(trace.inputs), take);
  for (RunProblem& problem : outcome.problems) {
    if (problem.place.file.empty()) problem.place.file = source;
  }
  return {.problems = std::move(outcome.problems),
          .stopped = outcome.end == sim::Outcome::End::kStopped,
          .cores = outcome.cores > 0 ? outcome.cores : prepared.launch.block_dim,
          .trace = std::make_shared<const KernelTrace>(std::move(trace))};
}

}  // namespace

void Kernels::require_sources(std::string_view op) const {
  if (!description_.kernel) {
    throw NotRun(
        fmt::format("{} is from a plugin that an older tilecalc built, without its kernel; build it again", op),
        kHasNoKernel);
  }
  if (description_.kernel->folders.empty() && source_options().kernel.empty()) {
    throw NotRun(
        fmt::format(
            "{} has no op_kernel folder beside its host code, so it can be tiled but not run; give --kernel FILE", op),
        kHasNoKernel);
  }
}

// What is given now adds to what the plugin was built with.
SourceOptions Kernels::source_options() const {
  SourceOptions all = description_.kernel.value_or(KernelSources()).options;
  const SourceOptions& given = options_.sources;
  const auto add = [](std::vector<std::string>& items, const std::string& item) {
    if (std::ranges::count(items, item) == 0) items.push_back(item);
  };
  for (const std::string& folder : given.include_folders) add(all.include_folders, full_path(folder));
  for (const std::string& tree : given.with) add(all.with, full_path(tree));
  if (!given.kernel.empty()) all.kernel = full_path(given.kernel);
  return with_definitions(std::move(all), given.definitions);
}

Kernels::Compiled Kernels::compile(const KernelCall& call, sim::Architecture architecture, Threads& threads) {
  const auto found = std::ranges::find(call.op.configs, call.request.platform.soc, &Config::soc);
  const Config config = found != call.op.configs.end() ? *found : Config();
  const auto or_usual = [&](const std::string& name) { return name.empty() ? snake_case(call.op.name) : name; };
  const SourceOptions options = source_options();
  const std::vector<std::string> folders = description_.kernel.value_or(KernelSources()).folders;
  const std::optional<Path> source =
      options.kernel.empty() ? find_kernel_source(folders, or_usual(config.kernel_file), architecture) : options.kernel;
  if (!source) {
    return {.failure = fmt::format("there is no kernel {}.cpp in {}; give --kernel FILE",
                                   printable(or_usual(config.kernel_file)), join(folders, " or ", shown))};
  }
  if (!tensors_) tensors_.emplace();
  try {
    const KernelEntry entry =
        read_entry(*source, or_usual(config.kernel_entry), macros_for(call), options, architecture);
    const DeviceLibraries libraries =
        build_kernel(entry, entry_source(call, structs_, entry), options, options_.listener, threads);
    return {.source = *source,
            .mix = libraries.mix,
            .connection = std::make_unique<KernelConnection>(libraries, *tensors_)};
  } catch (const BuildFailure& failure) {
    return {.failure = failure.what()};
  }
}

std::optional<Execution> Kernels::launch(const KernelCall& call, GlobalMemory* memory, Threads& threads,
                                         Timing timing) {
  require_sources(call.op.name);
  PreparedLaunch prepared = prepare_launch(call);
  sim::Launch& launch = prepared.launch;
  launch.has_auto_sync = options_.has_auto_sync;
  launch.is_dry = memory == nullptr;
  ask_for(timing, call.request.platform, launch);
  launch.time_limit = sim::time_limit_for(prepared.file_bytes, options_.timeout.count());

  const std::string key = fmt::format("{} {}\n{}", call.op.name, call.request.platform.soc, macros_for(call));
  if (!compiled_.contains(key)) {
    if (compiled_.size() == kMostCompiled) forget();
    compiled_.emplace(key, compile(call, launch.architecture, threads));
  }
  const Compiled& kernel = compiled_.at(key);
  if (!kernel.connection || !tensors_) throw NotRun(kernel.failure, "since the kernel does not compile");

  launch.block_cubes = kernel.mix.cubes;
  launch.block_vectors = kernel.mix.vectors;
  if (memory != nullptr) hand_over(prepared, *memory, *tensors_);
  sim::Outcome outcome = kernel.connection->exchange(launch, threads);
  if (outcome.end == sim::Outcome::End::kNeedsValues) return std::nullopt;
  if (outcome.end == sim::Outcome::End::kRefused) {
    throw NotRun(outcome.refusal, "since the kernel needs what tilecalc lacks");
  }
  for (size_t index = 0; memory != nullptr && index < prepared.outputs.size(); ++index) {
    if (const auto position = prepared.outputs[index]) {
      tensors_->read(launch.tensors[*position].file_offset, memory->outputs[index].bytes());
    }
  }
  return execution_of(std::move(outcome), prepared, kernel.source);
}

}  // namespace tilecalc::plugin
