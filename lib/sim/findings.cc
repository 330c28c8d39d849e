#include "lib/sim/findings.h"

#include <algorithm>

namespace tilecalc::sim {

RunProblem* Findings::count(Hazard hazard, Severity severity, Origin origin, Origin other) {
  const auto [entry, is_new] = positions_.try_emplace({hazard, severity, origin.site});
  if (is_new) {
    const SourceLine place = sites_.place_of(origin.site);
    const auto is_same = [&](const RunProblem& known) {
      return known.hazard == hazard && known.severity == severity && known.place == place;
    };
    entry->second = std::ranges::find_if(problems_, is_same) - problems_.begin();
    if (entry->second == problems_.size()) {
      return &problems_.emplace_back(RunProblem{.hazard = hazard,
                                                .severity = severity,
                                                .place = place,
                                                .core = origin.core,
                                                .count = 1,
                                                .other_place = sites_.place_of(other.site),
                                                .other_core = other.core});
    }
  }
  std::optional<int64_t>& count = problems_[entry->second].count;
  count = count.value_or(0) + 1;
  return nullptr;
}

std::vector<RunProblem> Findings::sorted() const {
  std::vector<RunProblem> problems = problems_;
  std::ranges::stable_sort(problems, std::greater(), &RunProblem::severity);
  return problems;
}

}  // namespace tilecalc::sim
