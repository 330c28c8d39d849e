#pragma once

#include <string>
#include <vector>

#include "lib/model/operator.h"

namespace tilecalc {

/// How the result of a case differs from that of the case before it.
struct Movement {
  struct Change {
    std::string name;    // a dotted key of the result, or a memory's use
    std::string before;  // "none" if there was no such value
    std::string after;
  };

  std::vector<Change> changes;
  bool has_other_struct;  // if true, `changes` leaves out the fields of the tiling data
  std::vector<Hazard> gone_warnings{};
};

/// Both cases must have been accepted.
Movement movement_between(const Case& old_case, const Result& old_result, const Case& new_case,
                          const Result& new_result);

}  // namespace tilecalc
