#pragma once

#include <deque>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "lib/plugin/client/build/cmake_project.h"

namespace tilecalc {

/// A repository, or a tree of `--with`. Its files are listed only if something has to be looked for, and any thread may
/// ask. Tests, examples, documents and build folders are left out.
class SourceTree {
 public:
  explicit SourceTree(Path root) : root_(std::move(root)) {}

  const Path& root() const { return root_; }

  Paths headers_named(const std::string& file_name);
  Paths headers_ending_in(std::string_view end);
  const Paths& host_sources();

 private:
  void list();

  Path root_;
  std::mutex mutex_;
  bool is_listed_ = false;
  std::multimap<std::string, std::string, std::less<>> headers_;  // from a file's name to its path
  Paths sources_;
};

/// All the places in which the builder may look.
struct Trees {
  /// `folder` holds the sources that are to be built. The trees of `$TILECALC_WITH` follow those that are given.
  Trees(const Path& folder, const std::vector<std::string>& with_folders);

  /// Returns the tree of `--with` that holds a file, or null. The repository's own files are in none.
  SourceTree* with_tree_of(const Path& file);

  /// Returns the trees in which to look for what `file` needs. A tree of `--with` never needs the repository.
  std::vector<SourceTree*> seen_from(const Path& file);

  SourceTree repository;
  CmakeProject cmake;
  std::deque<SourceTree> with;
};

/// Returns true for a file in a folder of stubs, whose functions return made-up values.
bool is_stub(const Path& file, const SourceTree& tree);

}  // namespace tilecalc
