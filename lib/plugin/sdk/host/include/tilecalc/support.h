#ifndef TILECALC_SUPPORT_H_
#define TILECALC_SUPPORT_H_

// The macros of several headers expand to these helpers. A user's source never names them itself.

#include <cstdint>
#include <string>

#include "tilecalc/interface.h"

#define TILECALC_PASTE_NOW(a, b) a##b
#define TILECALC_PASTE(a, b) TILECALC_PASTE_NOW(a, b)
#define TILECALC_UNIQUE_NAME TILECALC_PASTE(tilecalc_registration_, __COUNTER__)
#define TILECALC_QUOTE(name) #name

namespace tilecalc_host {

struct Runtime;

/// Logs a message with its file and line. Without a format, it logs the source text of the macro's `who` argument.
struct LogLine {
  TilecalcLevel level;
  const char* file;
  uint32_t line;
  const char* who = "";

  void operator()() const;
  void operator()(const char* format, ...) const;
};

bool LogsEveryLevel();

/// The body of a function whose code is not published. It ends the case, which gets the warning `closed_source`.
[[noreturn]] void ReachClosedSource(const char* function);

/// Does the same for a use of a library that tilecalc has only in part. Outside a worker, it ends the program.
[[noreturn]] void ReachLacking(const char* what);

/// Adds a sentence to what the result has assumed.
void Assume(const char* sentence);

/// Registers a struct that the source may use as tiling data. This happens while the plugin loads, so that every struct
/// is described before any case is run.
struct StructEntry {
  using Describe = std::string (*)();
  using Marker = const char* (*)();

  /// A BEGIN_TILING_DATA_DEF class passes `describe`. A plain struct passes `marker`, a template instantiated on it.
  StructEntry(Describe describe, Marker marker);

  uint32_t number;
};

}  // namespace tilecalc_host

#endif
