#pragma once

#include <set>
#include <string>

#include "lib/plugin/client/binding.h"
#include "lib/plugin/client/connection.h"
#include "lib/plugin/client/structs.h"

namespace tilecalc::plugin {

/// Makes results of the worker's records.
class ReplyReader {
 public:
  ReplyReader(const Structs& structs, Seconds timeout) : structs_(structs), timeout_(timeout) {}

  /// Takes one case's records from `records`. If they end early, the case is the one that was stuck.
  void read(wire::Reader& records, wire::Step stuck_in, const Case& request, const Slots& slots, Result& result);

 private:
  struct Log;

  void reject(std::string reason, const std::string& kind, Result& result);
  void read_failure(wire::Reader& records, const Log& log, Result& result);
  void read_death(wire::Reader& records, const Log& log, Result& result);
  void read_tiling(wire::Reader& records, const Case& request, const Slots& slots, Trace* trace, Result& result) const;

  const Structs& structs_;
  Seconds timeout_;
  std::set<std::string> kinds_;  // of the reasons given so far, which a sweep counts by
};

}  // namespace tilecalc::plugin
