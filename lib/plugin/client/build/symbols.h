#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "lib/plugin/client/build/paths.h"

namespace tilecalc {

/// The global names of an object file, as the linker spells them. Those of the standard library are left out.
struct Symbols {
  std::vector<std::string> strong;  // no other object may define these
  std::vector<std::string> weak;
  std::vector<std::string> needed;
};

/// Lists an object file's symbols as text, which `read_symbols` takes.
std::string list_symbols(const Path& object);
Symbols read_symbols(std::string_view listing);

/// A symbol as its source spells it.
struct SymbolName {
  explicit SymbolName(const std::string& symbol);

  /// Returns the name with its namespaces and classes.
  std::string qualified() const { return join(parts, "::"); }

  std::vector<std::string> parts;  // without template arguments. A virtual table has those of its class
  bool is_function = false;
  bool is_variable = false;  // a name of C may be either, and a virtual table is neither
};

}  // namespace tilecalc
