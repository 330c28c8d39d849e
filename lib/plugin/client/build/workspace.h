#pragma once

#include <string>
#include <vector>

#include "lib/model/source_options.h"
#include "lib/plugin/client/build/objects.h"
#include "lib/plugin/client/build/sources.h"

namespace tilecalc {

/// What every step of one build shares: the compiler, the trees, and the way in which each source is compiled.
class Workspace {
 public:
  /// `own` are the sources that the user has named. Headers in `first_folders` win over all others.
  Workspace(Sources own, const SourceOptions& options, const BuildListener& listener, Threads& threads,
            Paths first_folders = {});

  const Sources& own() const { return own_; }
  const Compiler& compiler() const { return compiler_; }
  const Prepared& prepared() const { return prepared_; }
  const BuildListener& listener() const { return listener_; }
  Trees& trees() { return trees_; }

  /// Returns all that decides the outcome of a build, apart from the contents of files.
  std::string key() const;

  Recipe recipe_for(const Path& source);

  /// Compiles in parallel. A failure is not reported, since the source may be one that is not needed.
  std::vector<Object> compile(const Paths& sources, const std::function<bool(const Path&)>& is_optional = nullptr);

  /// Compiles tilecalc's matmul tiling API, which is too slow to compile to be part of every plugin's runtime.
  Object compile_matmul_api();

  /// Returns the folders of the operators that the CMake files above `source` depend on. `unfound` gains the rest.
  Paths dependencies_of(const Path& source, std::vector<std::string>* unfound = nullptr);

  /// Shows the messages of a compilation or of the linker, and keeps advice for `give_up`.
  void report(const Object& object);

  [[noreturn]] void give_up(const std::string& cause) const;

 private:
  void add_folders(const Path& source, bool is_own, const CmakeFacts& facts, HeaderFolders& folders);

  Sources own_;
  const SourceOptions& options_;
  const BuildListener& listener_;
  Threads& threads_;
  Paths first_folders_;
  Trees trees_;
  Compiler compiler_;
  Prepared prepared_;
  ObjectCache objects_;
  std::vector<std::string> hints_;
};

}  // namespace tilecalc
