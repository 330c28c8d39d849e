#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace tilecalc {

using Arguments = std::vector<std::string>;

/// `$CXX`, or g++, with the flags that a plugin needs and then `$CXXFLAGS`.
class Compiler {
 public:
  struct Outcome {
    bool succeeded = true;
    std::string messages{};
  };

  /// `headers` come before any that the arguments name.
  explicit Compiler(const std::filesystem::path& headers);

  /// Any thread may call it.
  Outcome run(const Arguments& arguments) const;

  /// It changes with all that can change what the compiler makes.
  std::string identity() const;

 private:
  Arguments command_;
};

}  // namespace tilecalc
