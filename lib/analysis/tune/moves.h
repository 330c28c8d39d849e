#pragma once

#include <string>
#include <vector>

#include "lib/analysis/tune/candidates.h"

// The steps of the search that `tune` makes when it is given no axes.
namespace tilecalc {

/// Multiplies the value on one axis. A value of 0 becomes 1.
struct Scaling {
  std::string axis;
  double factor;
};

using Move = std::vector<Scaling>;

class Moves {
 public:
  explicit Moves(const Candidate& own);

  /// Each changes one figure, field or macro.
  std::vector<Move> singles(const Candidate& from) const;

  /// Each changes two, since a tile's size and the count of tiles only make sense together.
  std::vector<Move> pairs(const Candidate& from) const;

  /// Returns nothing if the move would leave a value as it is.
  std::optional<Settings> apply(const Move& move, const Candidate& from) const;

 private:
  std::optional<int64_t> value_on(const std::string& axis, const Candidate& from) const;
  double factor_to_all_cores(const Candidate& from) const;

  std::vector<Macro> macros_;
  Platform platform_;
  CoreKind kind_;
  int64_t all_cores_;  // of that kind
};

}  // namespace tilecalc
