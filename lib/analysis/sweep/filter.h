#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lib/analysis/predicate.h"
#include "lib/analysis/sweep/tiled_point.h"

namespace tilecalc {

/// A `--where`: either KEY=VALUE, whose KEY is a valid key of a result or `kWarningKey`, or an expression.
struct Condition {
  static constexpr std::string_view kWarningKey = "warning";

  std::string key{};
  std::string value{};  // one, or several with commas between them
  std::optional<Predicate> expression{};

  /// Returns the keys of a result that it reads.
  std::vector<std::string> keys() const { return expression ? expression->keys() : std::vector{key}; }
};

/// Returns the condition as it can be typed, such as "N=1..8" for the key "point.N".
std::string to_text(const Condition& condition);

class Matcher;

/// Keeps the points that meet every condition, and notes what it sees, to explain a condition that matches none.
class Filter {
 public:
  /// Throws an error for a value that no point could have, such as an unknown strategy, where that can be told.
  /// The conditions must outlive the filter.
  Filter(std::span<const Condition> conditions, const Space& space);
  Filter(const Filter&) = delete;
  Filter& operator=(const Filter&) = delete;
  ~Filter();

  bool reads_run() const { return !on_run_.empty(); }

  // Any thread may call these two.
  bool keeps_tiling(TiledPoint& tiled) { return passes(on_tiling_, tiled); }
  bool keeps_run(TiledPoint& tiled) { return passes(on_run_, tiled); }

  /// Returns a sentence for each condition that matched no point, and for each name in a list that matched none.
  std::vector<std::string> misses() const;

  /// Throws an error for a strategy that the operator does not list and that no point had. A plugin's list may be
  /// incomplete, so this can be told only after all the points.
  void require_known_strategies() const;

 private:
  using Matchers = std::vector<std::unique_ptr<Matcher>>;

  static bool passes(const Matchers& matchers, TiledPoint& tiled);

  Matchers on_tiling_;
  Matchers on_run_;
};

}  // namespace tilecalc
