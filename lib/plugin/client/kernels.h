#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "lib/plugin/client/kernel_call.h"
#include "lib/plugin/client/kernel_connection.h"
#include "lib/plugin/client/plugin.h"

namespace tilecalc::plugin {

/// The kernels of one plugin. Each is compiled when a case first needs it, for that case's key and types.
class Kernels {
 public:
  Kernels(const Description& description, const Structs& structs, const PluginOptions& options)
      : description_(description), structs_(structs), options_(options) {}

  /// Throws `NotRun` if no kernel was found when the plugin was built, and none is given now.
  void require_sources(std::string_view op) const;

  /// Without `memory` the run is dry, and gives nothing if the kernel needs values.
  std::optional<Execution> launch(const KernelCall& call, GlobalMemory* memory, Threads& threads, Timing timing);

  SourceOptions source_options() const;

  /// Makes the next launch look whether a source has changed.
  void forget() { compiled_.clear(); }

 private:
  struct Compiled {
    std::string source{};
    std::string failure{};
    sim::CoreMix mix{};
    std::unique_ptr<KernelConnection> connection{};
  };

  Compiled compile(const KernelCall& call, sim::Architecture architecture, Threads& threads);

  const Description& description_;
  const Structs& structs_;
  const PluginOptions& options_;
  std::optional<TensorFileInMemory> tensors_;
  std::map<std::string, Compiled> compiled_;  // by the operator, the chip and the macros
};

}  // namespace tilecalc::plugin
