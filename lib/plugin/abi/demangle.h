#pragma once

#include <cxxabi.h>

#include <cstdlib>
#include <memory>
#include <string>
#include <string_view>

namespace tilecalc {

/// Returns a symbol, or the name of a type, as a source spells it. A name that is not mangled stays as it is.
inline std::string demangled(std::string_view name) {
  const std::unique_ptr<char, decltype(&std::free)> text(
      abi::__cxa_demangle(std::string(name).c_str(), nullptr, nullptr, nullptr), std::free);
  return std::string(text ? text.get() : name);
}

}  // namespace tilecalc
