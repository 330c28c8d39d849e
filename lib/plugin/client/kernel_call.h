#pragma once

#include <string>

#include "lib/plugin/client/binding.h"
#include "lib/plugin/client/build/kernel.h"
#include "lib/plugin/client/structs.h"
#include "lib/sim/launch.h"

// How CANN would build and launch the kernel for one tiled case.
namespace tilecalc::plugin {

struct KernelCall {
  const OperatorDescription& op;
  const Case& request;
  const Result& result;
  const Plan& plan;
  const Slots& slots;
  Binding binding{};
};

/// Returns the definitions of the key and of the ports' types and formats. Calls with equal ones share a compiled
/// kernel.
std::string macros_for(const KernelCall& call);

/// Returns the source that includes the kernel, after the macros and the tiling structs, and calls its entry.
std::string entry_source(const KernelCall& call, const Structs& structs, const KernelEntry& entry);

/// Returns a launch that has only the figures of the chip. It throws `NotRun` for one that the engine lacks.
sim::Launch launch_on(const Platform& platform);

/// Has the launch timed with the platform's figures, unless `timing` is none.
void ask_for(Timing timing, const Platform& platform, sim::Launch& launch);

/// A launch, with the places of the case's tensors in it.
struct PreparedLaunch {
  sim::Launch launch;
  std::vector<std::optional<size_t>> inputs{};  // for each of the case's, its position among the launch's tensors
  std::vector<std::optional<size_t>> outputs{};
  std::vector<std::optional<double>> initial_values{};  // of each output
  int64_t file_bytes = 0;
};

/// It throws `NotRun` for a case that the engine cannot lay out.
PreparedLaunch prepare_launch(const KernelCall& call);

}  // namespace tilecalc::plugin
