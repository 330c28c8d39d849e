#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lib/base/json/value.h"
#include "lib/base/system/process.h"
#include "lib/model/run_problem.h"

struct Dwarf;

namespace tilecalc::worker {

/// A function or an object in the plugin's symbol table.
struct Symbol {
  std::string_view name;  // mangled, and followed by a NUL
  uintptr_t address;
  size_t size;
};

/// Reads the DWARF of a loaded plugin, by addresses in memory. If the plugin has none, every answer is empty.
class DebugInfo {
 public:
  /// `symbol` is any address inside the plugin, from which its load address is found.
  DebugInfo(const char* path, const void* symbol);
  DebugInfo(const DebugInfo&) = delete;
  DebugInfo& operator=(const DebugInfo&) = delete;
  ~DebugInfo();

  /// Describes the struct that is the template argument of the function at this address, or returns null.
  json::Value template_argument_at(uintptr_t address) const;

  /// Returns the name of the type that the function at this address returns, and then each name that this is a typedef
  /// of.
  std::vector<std::string_view> return_type_at(uintptr_t address) const;

  std::vector<Symbol> symbols() const;

  /// Returns the line of an address of code, unless that is in tilecalc's headers or the system's.
  std::optional<SourceLine> line_at(uintptr_t address) const;

  /// Returns the innermost line of the user's own code in a signal handler's backtrace, as "tiling.cpp:42", or "".
  std::string place_of_crash(std::span<void* const> frames) const;

 private:
  Descriptor file_;
  Dwarf* dwarf_;
  uintptr_t load_address_ = 0;
};

}  // namespace tilecalc::worker
