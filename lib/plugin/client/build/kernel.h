#pragma once

#include <string>
#include <vector>

#include "lib/base/json/value.h"
#include "lib/base/system/threads.h"
#include "lib/model/source_options.h"
#include "lib/plugin/client/build/device.h"
#include "lib/plugin/client/build/sources.h"
#include "lib/plugin/client/build/trees.h"

// Finds an operator's kernel, and compiles it for the engine.
namespace tilecalc {

/// Returns what a plugin keeps so that its kernels can be compiled later: their folders, and the options.
json::Value kernel_record(const Sources& own, const SourceOptions& options, const Trees& trees);

/// Returns the source of this name, without its extension, in one of the folders. Failing that, it returns the only one
/// whose name differs just in letter case and underscores, or else the only one that has an entry.
std::optional<Path> find_kernel_source(const std::vector<std::string>& folders, const std::string& name,
                                       sim::Architecture architecture);

/// What a kernel's own file says, in the branches that hold for one call.
struct KernelEntry {
  Path source;
  std::string name;
  sim::Architecture architecture;
  std::string macros{};  // that the file needs before it
  bool is_template = false;
  bool names_its_struct = false;
};

/// Finds the entry of this name, or else the file's only one. `macros` are those of the call.
KernelEntry read_entry(const Path& source, const std::string& name, const std::string& macros,
                       const SourceOptions& options, sim::Architecture architecture);

/// Compiles a generated source that includes the entry's, for each kind of core that it uses. The libraries are in the
/// cache. If that fails, it throws a `BuildFailure` with the cause.
DeviceLibraries build_kernel(const KernelEntry& entry, const std::string& generated, const SourceOptions& options,
                             const BuildListener& listener, Threads& threads);

}  // namespace tilecalc
