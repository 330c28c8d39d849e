#pragma once

#include <filesystem>

#include "lib/base/system/threads.h"
#include "lib/plugin/client/build/compiler.h"

namespace tilecalc {

/// What is the same for every plugin, and takes longer to compile than most: the core header and the runtime.
struct Prepared {
  std::filesystem::path header;  // to be forced in; its precompiled form is beside it
  std::filesystem::path runtime;
};

/// They are kept in the user's cache folder, or where there is none made in `scratch`.
Prepared prepare(const Compiler& compiler, const Arguments& definitions, const std::filesystem::path& host_api,
                 const std::filesystem::path& scratch, Threads& threads);

}  // namespace tilecalc
