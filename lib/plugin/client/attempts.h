#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "lib/model/result.h"
#include "lib/plugin/abi/messages.h"

namespace tilecalc::plugin {

/// Returns CANN's name for a status, or else its number.
std::string status_text(uint32_t status);

/// Follows the steps of the tiling templates that one case tries.
class Attempts {
 public:
  void enter(const protocol::StepEntered& entered);
  void leave(const protocol::StepLeft& left);

  /// Takes a message that the code has logged, for the reason of the step that is running.
  void log(const std::string& message);

  /// Gives a finished result the templates that declined, and the one that took the case. It points into `names`.
  void report(Result& result, std::set<std::string>& names) const;

 private:
  struct Attempt {
    uint64_t object;
    std::string name;              // "Outer > Inner" if a step of another template has tried it
    std::optional<size_t> parent;  // that other template
    std::string reason{};          // why it ended without a tiling, if it did
    bool has_failed = false;       // the reason is a failure, and does not ask for the next template
  };

  struct RunningStep {
    size_t attempt;
    std::string name;
    std::vector<std::string> log{};
  };

  bool has_given_up(size_t attempt) const;

  std::vector<Attempt> attempts_;     // in the order in which they began
  std::vector<RunningStep> running_;  // the innermost is last
};

}  // namespace tilecalc::plugin
