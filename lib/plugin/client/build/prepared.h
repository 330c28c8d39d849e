#pragma once

#include <string>

#include "lib/base/system/threads.h"
#include "lib/plugin/client/build/compiler.h"

namespace tilecalc {

/// The core header and the runtime. They are the same for every plugin, and take longer to compile than most plugins.
struct Prepared {
  std::string key;  // changes with the compiler, its flags and tilecalc's headers
  Path header;      // for `-include`; its precompiled form is beside it
  Path runtime;
  Path runtime_symbols;
};

/// Compiles both, unless the cache has them.
Prepared prepare(const Compiler& compiler, const Arguments& definitions, Threads& threads);

}  // namespace tilecalc
