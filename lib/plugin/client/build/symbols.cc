#include "lib/plugin/client/build/symbols.h"

#include <algorithm>

#include "lib/base/error.h"
#include "lib/plugin/abi/demangle.h"
#include "lib/plugin/client/build/compiler.h"

namespace tilecalc {
namespace {

bool is_of_standard_library(std::string_view symbol) {
  if (!drop_prefix(symbol, "_Z")) return false;
  if (symbol.starts_with('T') && symbol.size() > 2) symbol.remove_prefix(2);  // a virtual table or a type's information
  if (drop_prefix(symbol, "N")) symbol.remove_prefix(std::min(symbol.find_first_not_of("KRO"), symbol.size()));
  const Names prefixes = {"S", "9__gnu_cxx", "10__cxxabiv1", "nw", "na", "dl", "da"};
  return symbol.size() <= 2 ||
         std::ranges::any_of(prefixes, [&](std::string_view each) { return symbol.starts_with(each); });
}

}  // namespace

std::string list_symbols(const Path& object) {
  const auto [succeeded, table] = run_tool({"nm", "-P", "-g", object}, SIZE_MAX);
  if (!succeeded) fail("nm cannot list the symbols of {}: {}", shown(object), printable(trim(table)));
  std::string listing;
  for (const std::string_view line : split(table, "\n")) {
    const Names words = split(line, " ");
    if (words.size() > 1 && words[1].size() == 1 && !is_of_standard_library(words[0])) {
      listing += fmt::format("{} {}\n", words[1], words[0]);
    }
  }
  return listing;
}

Symbols read_symbols(std::string_view listing) {
  Symbols symbols;
  for (const std::string_view line : split(listing, "\n")) {
    if (line.size() < 3) continue;
    switch (line.front()) {
      case 'U': symbols.needed.emplace_back(line.substr(2)); break;
      case 'w':
      case 'v': break;  // the linker does not mind if these stay undefined
      case 'W':
      case 'V':
      case 'u': symbols.weak.emplace_back(line.substr(2)); break;
      default: symbols.strong.emplace_back(line.substr(2));
    }
  }
  return symbols;
}

SymbolName::SymbolName(const std::string& symbol) {
  const bool is_mangled = symbol.starts_with("_Z");
  const std::string text = is_mangled ? demangled(symbol) : symbol;
  std::string name;
  int depth = 0;
  for (const char letter : text) {
    if (name.ends_with("operator") || (depth == 0 && letter == '(')) {
      is_function = true;
      break;
    }
    if (letter == '<' || letter == '[') ++depth;
    if (depth == 0) name += letter;
    if (letter == '>' || letter == ']') --depth;
    if (depth == 0 && letter == ' ') name.clear();  // it was a return type, or a word of "vtable for"
  }
  for (const std::string_view part : split(name, ":")) {
    if (!part.empty()) parts.emplace_back(part);
  }
  if (parts.empty()) parts.push_back(symbol);
  is_variable = !is_function && !symbol.starts_with("_ZT");
  is_function = is_function || !is_mangled;
}

}  // namespace tilecalc
