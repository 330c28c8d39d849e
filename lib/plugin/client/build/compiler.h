#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "lib/plugin/client/build/paths.h"

namespace tilecalc {

using Arguments = std::vector<std::string>;

struct ToolOutcome {
  bool succeeded = true;
  std::string messages{};
};

/// Runs a program and waits for it. Its messages are in English, and cut after `most_bytes`.
ToolOutcome run_tool(const Arguments& command, size_t most_bytes);

/// What must be known of `$CXX` to choose its flags.
struct CompilerKind {
  Arguments program;
  bool is_clang = false;
  int64_t gnu_version = 0;
  bool is_for_aarch64 = false;
};

/// Asks the compiler, once for the whole process.
const CompilerKind& compiler_kind();

/// Runs `$CXX`, or g++, with the flags that a plugin needs and then `$CXXFLAGS`. Any thread may use it.
class Compiler {
 public:
  /// A program has its kernels and its host code in one source, and sees the headers of both.
  enum class Side : uint8_t { kHost, kDevice, kProgram };

  /// `last_flags` win over `$CXXFLAGS`. A call that needs more processor time than `most_seconds` fails.
  explicit Compiler(Side side, const Arguments& last_flags = {}, std::optional<int64_t> most_seconds = std::nullopt);

  /// Headers are looked for in `first_folders`, then among the stand-ins, and then where the arguments say.
  ToolOutcome run(const Arguments& arguments, const Paths& first_folders = {}) const;

  /// Makes a library or a program. The sanitizers' own libraries are left out, since the runtime has their hooks.
  ToolOutcome link(Arguments arguments) const;

  bool is_for_device() const { return side_ != Side::kHost; }

  /// The folder of tilecalc's stand-in headers for this side, and of their runtime.
  const Path& kit() const { return kit_; }
  Path stand_ins() const { return kit_ / "include"; }

  /// Returns the stand-in of this name, among all that this side sees.
  std::optional<Path> stand_in_for(const Path& name) const;

  /// Returns the command and the compiler's version, which together identify its output in the cache.
  std::string identity() const;

  /// Returns the folders that the compiler searches without being told.
  const Paths& own_folders() const;

 private:
  Side side_;
  std::optional<int64_t> most_seconds_;
  Path kit_;
  Paths stand_in_folders_;
  Arguments flags_;
  mutable std::mutex mutex_;
  mutable std::optional<Paths> own_folders_;
};

}  // namespace tilecalc
