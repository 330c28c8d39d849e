#pragma once

#include <map>
#include <string>

#include "lib/plugin/client/build/objects.h"

namespace tilecalc {

/// Searches the text of the trees' sources for the definitions of symbols.
class DefinitionFinder {
 public:
  explicit DefinitionFinder(Trees& trees) : trees_(trees) {}

  struct Candidates {
    Paths sources;          // the likeliest first. Only the compiler can tell whether one really defines the symbol
    bool has_stub = false;  // a stub defines it too
  };

  /// `user` is an object that needs the symbol.
  Candidates find(const SymbolName& name, const Object& user);

  /// Returns true if a header of the trees that `user` has read, and that is not below `own`, has a function of this
  /// name.
  bool is_declared_outside(const SymbolName& name, const Object& user, const Paths& own);

 private:
  const std::string& cached_text_of(const Path& file);

  Trees& trees_;
  std::map<std::string, std::string> texts_;
};

}  // namespace tilecalc
