#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "lib/analysis/run/run.h"
#include "lib/model/explanation.h"

namespace tilecalc {

/// Starts the name of an axis that is a macro, as in `define.BUFFER_NUM`.
inline constexpr std::string_view kDefinePrefix = "define.";

/// A value for each of some axes: `tiling.FIELD`, `define.MACRO`, or a figure that the tiling function is offered.
using Settings = std::map<std::string, json::Value>;

/// One tiling of the case that is being tuned.
struct Candidate {
  Settings settings;
  Case request;  // on the unchanged chip, with the edits that give this tiling
  Result result{};
  Explanation explanation{};
  std::set<Hazard> hazards{};  // that its audit or its dry run warns of
  std::string fault{};         // why it is no choice, if it is none
  std::optional<RunReport> run{};

  double microseconds() const;
};

/// Makes, estimates and runs the tilings of one case, and keeps them all.
class Candidates {
 public:
  Candidates(const Case& request, RunOptions options, Threads& threads);

  Candidate& own() { return all_.front(); }
  std::deque<Candidate>& all() { return all_; }

  /// Settings that give a known tiling give its candidate.
  Candidate& at(const Settings& settings);

  /// Runs a candidate unless that has been done, and gives it a fault if the run fails. Where nothing else judges the
  /// outputs, those of the case's own tiling do.
  bool passes_run(Candidate& candidate);

 private:
  const Operator& operator_for(const Settings& settings);
  void estimate(Candidate& candidate);
  void judge(Candidate& candidate);

  RunOptions options_;
  Threads& threads_;
  std::map<std::vector<std::string>, std::shared_ptr<const Operator>> variants_;  // by their definitions
  std::deque<Candidate> all_;
  std::map<std::string, Candidate*> by_settings_;
  std::map<std::pair<const Operator*, std::string>, Candidate*> by_plan_;
};

/// Returns text such as "tiling.baseM=128 ub_size=65536".
std::string to_text(const Settings& settings);

}  // namespace tilecalc
