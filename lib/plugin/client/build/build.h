#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "lib/base/system/threads.h"
#include "lib/model/soc.h"
#include "lib/model/source_options.h"

namespace tilecalc {

struct BuildOptions {
  std::vector<std::string> sources;  // files and folders
  SourceOptions search{};
  std::optional<Soc> soc{};
};

struct Built {
  std::filesystem::path plugin;  // in the cache. The next build of the same sources replaces it
  size_t sources;
  std::vector<std::filesystem::path> own_objects;
  std::vector<std::string> remarks;  // on what the plugin cannot do. A case that needs it says so too
};

/// Compiles CANN host sources into a plugin. It does nothing again that the cache has.
Built build_plugin(const BuildOptions& options, const BuildListener& listener, Threads& threads);

}  // namespace tilecalc
