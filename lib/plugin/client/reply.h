#pragma once

#include <set>
#include <string>

#include "lib/plugin/client/binding.h"
#include "lib/plugin/client/connection.h"
#include "lib/plugin/client/structs.h"

namespace tilecalc::plugin {

/// Makes results from the worker's replies.
class ReplyReader {
 public:
  ReplyReader(const Structs& structs, Seconds timeout) : structs_(structs), timeout_(timeout) {}

  /// Takes the replies to one case. If they end early, this is the case that was stuck.
  void read(protocol::Decoder& replies, protocol::Step stuck_in, const Case& request, const Slots& slots,
            Result& result);

 private:
  struct Log;

  void reject(std::string reason, const std::string& kind, Result& result);
  void read_failure(const protocol::Failure& failure, const Log& log, Result& result);
  void read_death(const protocol::Death& death, const Log& log, Result& result);
  void read_tiling(const protocol::Tiling& tiling, const Case& request, const Slots& slots, Result& result) const;

  protocol::Reply reply_;  // kept for its memory
  const Structs& structs_;
  Seconds timeout_;
  std::set<std::string> kinds_;  // of the reasons given so far, which a sweep counts by
};

}  // namespace tilecalc::plugin
