#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "lib/base/json/value.h"
#include "lib/base/system/process.h"

struct Dwarf;

namespace tilecalc::worker {

/// The DWARF of a loaded plugin. Addresses are those in memory. A plugin may have none, and then nothing is known.
class DebugInfo {
 public:
  /// `symbol` is anything inside the plugin.
  DebugInfo(const char* path, const void* symbol);
  DebugInfo(const DebugInfo&) = delete;
  DebugInfo& operator=(const DebugInfo&) = delete;
  ~DebugInfo();

  /// The struct that the function template at this address was given, as a description lists one; or null.
  json::Value template_argument_at(uintptr_t address) const;

  /// "tiling.cpp:42": the innermost frame of the user's own code, in a backtrace from a signal handler; or empty.
  std::string place_of_crash(std::span<void* const> frames) const;

 private:
  Descriptor file_;
  Dwarf* dwarf_;
  uintptr_t load_address_ = 0;
};

}  // namespace tilecalc::worker
