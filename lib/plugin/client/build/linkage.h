#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <unordered_set>

#include "lib/plugin/client/build/cache.h"
#include "lib/plugin/client/build/definitions.h"
#include "lib/plugin/client/build/workspace.h"

namespace tilecalc {

/// Gathers the objects of one plugin or program, and links them. Like a linker with an archive, it adds a source of the
/// trees if that defines something which is still undefined.
class Linkage {
 public:
  /// `entry` keeps the output, and the names of the sources that were found, so that the next build need not search.
  Linkage(Workspace& workspace, const CacheEntry& entry);

  /// Adds objects that must have compiled. They are linked, and so initialised, in the order of adding.
  void require(std::vector<Object> objects);

  /// Adds an object that nothing asks for, unless it defines a name that is taken. It returns false in that case.
  bool offer(Object object);

  /// Adds the sources that define what is undefined, and calls `on_found` with each.
  void complete(const std::function<void(const Path&)>& on_found);

  /// Links, unless the output is up to date. `generated` is a source that goes after the first `own_count` objects.
  void link(const Path& output, const std::string& generated, size_t own_count, const Arguments& flags);

  const std::deque<Object>& objects() const { return objects_; }
  bool has(const Path& source) const { return std::ranges::count(objects_, source, &Object::source) > 0; }

  /// Returns the functions that are called, and whose code is in none of the trees.
  const std::set<std::string>& closed() const { return closed_; }

 private:
  using Wanted = std::map<std::string, const Object*>;  // each symbol, with the first object that needs it

  struct Search {
    Paths sources;
    bool has_stub = false;
  };

  void add(Object object);
  void define(const Symbols& symbols);
  Wanted wanted() const;
  bool take_matmul_api(const Wanted& wanted);
  void try_sources(const Paths& sources);
  bool is_defined_by_tried(const std::string& symbol) const;
  bool take_useful(const Wanted& wanted);
  bool search_once(const Wanted& wanted);
  void settle(const std::string& symbol, const Object& user);
  bool want_undefined(std::string_view messages);

  Workspace& workspace_;
  const CacheEntry& entry_;
  DefinitionFinder finder_;
  std::function<void(const Path&)> on_found_;
  std::deque<Object> objects_;
  std::optional<Object> matmul_api_;
  std::unordered_set<std::string> defined_;
  std::unordered_set<std::string> strong_;
  std::set<Path> offered_;
  std::map<Path, Object> tried_;  // compiled in the hope that they define something, and not linked
  Paths found_;
  std::map<std::string, Search> searches_;
  std::set<std::string> c_names_;  // those that the linker has not found in the system's libraries
  std::set<std::string> settled_;
  std::set<std::string> closed_;
};

}  // namespace tilecalc
