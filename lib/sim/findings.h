#pragma once

#include <map>
#include <tuple>
#include <vector>

#include "lib/sim/sites.h"

namespace tilecalc::sim {

/// Where something has happened.
struct Origin {
  Site site = 0;
  std::optional<int64_t> core{};
  bool is_cube_beside_vectors = false;  // its number alone would not tell it from a vector core
};

/// The problems of one run. Those of one hazard and severity on one line count as one.
class Findings {
 public:
  explicit Findings(Sites& sites) : sites_(sites) {}

  /// `describe` gives the message, and is called only for the first occurrence.
  template <class Describe>
  void add(Hazard hazard, Severity severity, Origin origin, Origin other, Describe describe) {
    if (RunProblem* problem = count(hazard, severity, origin, other)) {
      problem->message = (origin.is_cube_beside_vectors ? "on the cube core, " : "") + std::string(describe());
    }
  }

  /// Returns the failures, the warnings and the notes, each in the order of their first occurrence.
  std::vector<RunProblem> sorted() const;

 private:
  /// Returns the problem if it is new.
  RunProblem* count(Hazard hazard, Severity severity, Origin origin, Origin other);

  Sites& sites_;
  std::vector<RunProblem> problems_;
  std::map<std::tuple<Hazard, Severity, Site>, size_t> positions_;
};

}  // namespace tilecalc::sim
