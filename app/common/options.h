#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "lib/analysis/run/run.h"
#include "lib/formats/cases/case_source.h"
#include "lib/formats/tiling_data/raw_text.h"

namespace tilecalc::app {

enum class ExitCode : uint8_t { kFine = 0, kFinding = 1, kError = 2, kInterrupted = 130 };

/// What every command that takes cases is told.
struct CaseOptions {
  std::vector<std::string> arguments;
  CaseOverrides overrides;
  std::vector<std::string> override_arguments;  // the flags that gave `overrides`, to repeat them in a command
  Shard shard;
  bool json = false;
  std::vector<std::string> get;
  std::optional<WordForm> words;
  bool strict = false;
  std::vector<Hazard> allowed;
  int threads = Threads::available();

  /// Whether standard output is for a program, a row to a case.
  bool prints_rows() const { return json || prints_bare_values(); }
  bool prints_bare_values() const { return !get.empty() || words; }

  bool allows(Hazard hazard) const { return std::ranges::count(allowed, hazard) > 0; }

  /// A crash or a timeout is a finding without `--strict`, and is reported as that.
  bool fails_strict(Hazard hazard) const { return strict && !is_host_failure(hazard) && !allows(hazard); }
};

struct SaveOptions {
  std::string folder;  // empty if nothing is saved
  std::string extension = ".npy";
};

/// `ops` and `platforms`.
struct ListOptions {
  std::optional<std::string> name;
  bool json = false;
};

}  // namespace tilecalc::app
