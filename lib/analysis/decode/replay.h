#pragma once

#include <string>
#include <vector>

#include "lib/formats/logs/raw_input.h"
#include "lib/model/operator.h"

namespace tilecalc {

/// The tilings that a file records: results in JSON, or anything that `decode` reads.
class Replay {
 public:
  /// Reads the whole file. "-" is standard input.
  explicit Replay(const std::string& path);

  /// Returns the edits that give a case the recorded tiling of its operator, of which there must be exactly one.
  TilingEdits edits_for(const Operator& op) const;

 private:
  std::vector<TilingEdits> of_results(const Operator& op, std::vector<std::string>& others) const;
  std::vector<TilingEdits> of_faults(const Operator& op, std::vector<std::string>& others) const;

  std::string name_;
  std::vector<json::Value> results_;
  RawInput raw_;
};

}  // namespace tilecalc
