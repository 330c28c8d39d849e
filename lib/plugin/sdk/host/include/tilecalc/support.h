#ifndef TILECALC_SUPPORT_H_
#define TILECALC_SUPPORT_H_

// What the macros of several headers expand to. No source names these itself.

#include <cstdint>
#include <string>

#include "tilecalc/interface.h"

#define TILECALC_PASTE_NOW(a, b) a##b
#define TILECALC_PASTE(a, b) TILECALC_PASTE_NOW(a, b)
#define TILECALC_UNIQUE_NAME TILECALC_PASTE(tilecalc_registration_, __COUNTER__)
#define TILECALC_QUOTE(word) #word

namespace tilecalc_host {

struct Runtime;

/// A message with its place. Without a format, the text is `who` as it was written.
struct LogLine {
  TilecalcLevel level;
  const char* file;
  uint32_t line;
  const char* who = "";

  void operator()() const;
  void operator()(const char* format, ...) const;
};

bool LogsEveryLevel();

/// A struct that the source may hand over as tiling data. Each is listed while the plugin loads, so that it has a
/// description before any case is run.
struct StructEntry {
  using Describe = std::string (*)();
  using Marker = const char* (*)();

  /// A class of the macros describes itself. A plain struct is the template argument of `marker`.
  StructEntry(Describe describe, Marker marker);

  uint32_t number;
};

}  // namespace tilecalc_host

#endif
