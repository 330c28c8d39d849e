#pragma once

#include <filesystem>
#include <string>
#include <vector>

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

}  // namespace tilecalc
