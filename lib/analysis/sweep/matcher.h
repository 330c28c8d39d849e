#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "lib/analysis/sweep/filter.h"

namespace tilecalc {

/// Tests points against one condition, which must outlive it. Any thread may call `passes`.
class Matcher {
 public:
  struct Miss {
    std::string value;  // the condition's value, or one of its alternatives
    std::string hint;   // such as "the nearest value seen is 'x'"; may be empty
  };

  explicit Matcher(const Condition& condition) : condition_(condition) {}
  Matcher(const Matcher&) = delete;
  Matcher& operator=(const Matcher&) = delete;
  virtual ~Matcher() = default;

  const Condition& condition() const { return condition_; }

  bool passes(TiledPoint& tiled) {
    const bool is_match = matches(tiled);
    set(is_match ? has_match_ : has_mismatch_);
    return is_match;
  }

  /// Returns the values that matched no point, once the sweep is over.
  virtual std::vector<Miss> misses() const = 0;

  /// See `Filter::require_known_strategies`.
  virtual void require_known_strategies() const {}

 protected:
  /// Reads before it writes, since threads that all wrote to one flag would wait for each other.
  static void set(std::atomic<bool>& flag) {
    if (!flag) flag = true;
  }

  bool has_match() const { return has_match_; }
  bool has_only_mismatches() const { return has_mismatch_ && !has_match_; }

 private:
  virtual bool matches(TiledPoint& tiled) = 0;

  const Condition& condition_;
  std::atomic<bool> has_match_ = false;
  std::atomic<bool> has_mismatch_ = false;
};

/// `number` is the condition's position among all of them. This throws an error for a value that no point could have.
std::unique_ptr<Matcher> make_matcher(const Condition& condition, size_t number, const Space& space);

}  // namespace tilecalc
