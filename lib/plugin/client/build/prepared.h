#pragma once

#include <filesystem>

#include "lib/base/system/threads.h"
#include "lib/plugin/client/build/compiler.h"

namespace tilecalc {

/// The core header and the runtime. They are the same for every plugin, and take longer to compile than most plugins.
struct Prepared {
  std::filesystem::path header;  // for `-include`; its precompiled form is beside it
  std::filesystem::path runtime;
};

/// Compiles both unless the user's cache folder has them. Without a cache folder, they are made in `scratch`.
Prepared prepare(const Compiler& compiler, const Arguments& definitions, const std::filesystem::path& host_api,
                 const std::filesystem::path& scratch, Threads& threads);

}  // namespace tilecalc
