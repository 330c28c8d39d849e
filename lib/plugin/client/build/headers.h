#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "lib/plugin/client/build/code.h"
#include "lib/plugin/client/build/compiler.h"
#include "lib/plugin/client/build/trees.h"

namespace tilecalc {

/// The folders in which one source's headers are looked for, in this order, before any tree is searched.
struct HeaderFolders {
  Paths first{};     // they win even over tilecalc's stand-ins
  Paths given{};     // with -I
  Paths likely{};    // the operator's own, and those that its CMake files name
  Paths siblings{};  // not looked in, but of two headers of one name, the one below these is taken
  Paths forced{};    // not folders, but headers that are included before the source
};

/// What the compiler must be told so that it finds the headers of one source.
struct FoundHeaders {
  std::map<std::string, std::string> made;  // a header for each name that was resolved, which includes the real one
  Arguments arguments;
  std::set<Path> consulted;                // files, or their absence, that decided the above
  std::map<std::string, Paths> ambiguous;  // names that fit several headers equally well
};

/// Follows the includes of sources, and finds each header by convention. Any thread may use it.
class HeaderFinder {
 public:
  HeaderFinder(const Compiler& compiler, Trees& trees) : compiler_(compiler), trees_(trees) {}

  FoundHeaders find_for(const Path& source, const HeaderFolders& folders);

 private:
  class Walk;

  const std::vector<Include>& includes_of(const Path& file);

  const Compiler& compiler_;
  Trees& trees_;
  std::mutex mutex_;
  std::map<std::string, std::vector<Include>> includes_;
};

}  // namespace tilecalc
