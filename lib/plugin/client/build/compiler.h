#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "lib/base/system/threads.h"

namespace tilecalc {

using Arguments = std::vector<std::string>;

/// Runs `$CXX`, or g++, with the flags that a plugin needs and then `$CXXFLAGS`.
class Compiler {
 public:
  struct Outcome {
    bool succeeded = true;
    std::string messages{};
  };

  /// The folder `headers` is searched before any include folder that the arguments name.
  explicit Compiler(const std::filesystem::path& headers);

  /// Runs the compiler and waits for it. Any thread may call this.
  Outcome run(const Arguments& arguments) const;

  /// Returns the command and the compiler's version, which together identify its output in the cache.
  std::string identity() const;

 private:
  Arguments command_;
};

/// The core header and the runtime. They are the same for every plugin, and take longer to compile than most plugins.
struct Prepared {
  std::filesystem::path header;  // for `-include`; its precompiled form is beside it
  std::filesystem::path runtime;
};

/// Compiles both unless the user's cache folder has them. Without a cache folder, they are made in `scratch`.
Prepared prepare(const Compiler& compiler, const Arguments& definitions, const std::filesystem::path& host_api,
                 const std::filesystem::path& scratch, Threads& threads);

}  // namespace tilecalc
