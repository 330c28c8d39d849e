#pragma once

#include <ctime>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "lib/plugin/client/build/headers.h"
#include "lib/plugin/client/build/prepared.h"
#include "lib/plugin/client/build/symbols.h"

namespace tilecalc {

/// How one source is compiled.
struct Recipe {
  Path source;
  Arguments flags;
  HeaderFolders folders;
  Paths trees;                // the roots of those in which its headers may be found
  bool is_optimised = false;  // clang then refuses the precompiled header
  bool is_optional = false;   // a failure is then remembered too, so that each command does not wait for it
};

/// A source after its compilation, which may have failed.
struct Object {
  Path source;
  bool is_compiled = false;
  Path file{};
  std::string version{};  // changes with each compilation
  Symbols symbols{};
  Paths files_read{};  // apart from the system's headers and tilecalc's own

  std::string messages{};
  std::map<std::string, Paths> missing_headers{};  // each with the files that fit its name equally well, if any
};

/// Compiles sources into the cache, and again only if a file that they read has changed. Any thread may use it.
class ObjectCache {
 public:
  ObjectCache(const Compiler& compiler, const Prepared& prepared, Trees& trees)
      : compiler_(compiler), prepared_(prepared), finder_(compiler, trees) {
    std::timespec_get(&start_, TIME_UTC);
  }

  /// `before_compiling` is called unless the cache has the object.
  Object compile(const Recipe& recipe, const std::function<void()>& before_compiling);

 private:
  std::string key_of(const Recipe& recipe) const;
  std::string contents_of(const Path& file);
  bool read_record(std::string_view record, Object& object);
  std::string write_record(const Object& object, const std::set<Path>& consulted, std::string_view symbols);

  const Compiler& compiler_;
  const Prepared& prepared_;
  HeaderFinder finder_;
  std::timespec start_{};
  std::mutex mutex_;
  std::map<std::string, std::string> contents_;  // a fingerprint of each file, by its path
};

}  // namespace tilecalc
