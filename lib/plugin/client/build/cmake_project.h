#pragma once

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "lib/plugin/client/build/cmake_syntax.h"
#include "lib/plugin/client/build/paths.h"

namespace tilecalc {

/// What a project's CMake files say about the host sources of one folder.
struct CmakeFacts {
  std::map<std::string, std::string> definitions;  // by the macro's name, each as NAME or NAME=VALUE
  Paths include_folders;                           // only those inside the project
  Paths forced_headers;                            // likewise; they are included before each source
  std::vector<std::string> dependencies;           // the operators that it needs, by name or by path
};

class CmakeProject {
 public:
  struct Scope {
    cmake::Variables variables;
    CmakeFacts facts;
  };

  explicit CmakeProject(Path root) : root_(std::move(root)) {}

  /// Reads each CMakeLists.txt from the root down to `folder`, and the files that they include. Any thread may call it.
  const CmakeFacts& facts_of(const Path& folder);

 private:
  const Scope& scope_of(const Path& folder);

  Path root_;
  std::mutex mutex_;
  std::map<Path, Scope> scopes_;
};

/// Returns the root of the repository that holds `folder`: the nearest folder that is a CMake project or a checkout,
/// or else the farthest that looks like part of one.
Path root_above(const Path& folder);

}  // namespace tilecalc
