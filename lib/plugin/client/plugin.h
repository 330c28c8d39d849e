#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "lib/model/catalogue.h"
#include "lib/model/source_options.h"

namespace tilecalc {

inline constexpr std::chrono::duration<double> kDefaultTimeout = std::chrono::seconds(10);

struct PluginOptions {
  std::chrono::duration<double> timeout = kDefaultTimeout;  // of each call into the plugin
  SourceOptions sources{};                                  // for a folder, and for a kernel
  BuildListener listener{};
  bool has_auto_sync = true;  // as the operator's own build has it for the kernel
};

/// Adds the operators of a file that `tilecalc build` made, or those of a folder of sources, which are built when they
/// are named. Each takes the place of a built-in of the same name, or of its own earlier load. After an error,
/// `operators` is as it was.
void load_plugin(const std::string& path, const PluginOptions& options, Catalogue& operators);

/// Tries a plugin that has just been built, and returns the names of its operators. It throws a `BuildFailure`.
std::vector<std::string> operators_of_plugin(const std::string& path);

}  // namespace tilecalc
