#pragma once

#include <set>
#include <string>

#include "lib/plugin/client/binding.h"
#include "lib/plugin/client/connection.h"
#include "lib/plugin/client/structs.h"

namespace tilecalc::plugin {

class ReplyReader {
 public:
  ReplyReader(const Structs& structs, Seconds timeout) : structs_(structs), timeout_(timeout) {}

  /// Reads the replies to one case into `result`. If they end early, this case timed out in the step `stuck_in`.
  void read(protocol::Decoder& replies, protocol::Step stuck_in, const Case& request, const Slots& slots,
            Result& result);

 private:
  struct Log;

  void read_replies(protocol::Decoder& replies, protocol::Step stuck_in, const Case& request, const Slots& slots,
                    Log& log, Result& result);
  void reject(std::string reason, const std::string& kind, Result& result);
  void read_failure(const protocol::Failure& failure, const Log& log, const Slots& slots, Result& result);
  void read_death(const protocol::Death& death, const Log& log, const Slots& slots, Result& result);
  void read_closed_source(protocol::Step step, const std::string& function, Result& result);
  void read_tiling(const protocol::Tiling& tiling, const Case& request, const Slots& slots, Result& result) const;

  protocol::Reply reply_;  // a member only so that its memory is reused
  const Structs& structs_;
  Seconds timeout_;

  /// Owns what results point to: the names of templates, and the patterns by which a sweep groups rejections.
  std::set<std::string> texts_;
};

}  // namespace tilecalc::plugin
