#include "lib/analysis/sweep/matcher.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <map>
#include <mutex>
#include <set>

#include "lib/analysis/columns.h"
#include "lib/analysis/hazard_bits.h"
#include "lib/base/json/write.h"
#include "lib/base/numbers.h"
#include "lib/formats/platforms/parts.h"

namespace tilecalc {
namespace {

std::optional<double> number_in(std::string_view text) {
  if (const auto real = parse_real(text)) return std::isfinite(*real) ? real : std::nullopt;
  const auto size = parse_size(text);
  return size ? std::optional(static_cast<double>(*size)) : std::nullopt;
}

/// Finds the value that is nearest to a typed one, in bounded memory, whatever the order in which values come.
class NearestValue {
 public:
  /// If `typed` is a number, then so is the answer. Otherwise any text can be asked about later.
  explicit NearestValue(std::string_view typed) : target_(number_in(typed)) {}

  void offer(const std::string& value) {
    constexpr size_t kMostTexts = 256;
    if (const auto number = target_ ? parse_real(value) : std::nullopt; target_ && number && !std::isnan(*number)) {
      const std::pair offered(std::abs(*number - *target_), value);
      if (!number_ || offered < *number_) number_ = offered;
    } else if (texts_.insert(value).second && texts_.size() > kMostTexts) {
      texts_.erase(std::prev(texts_.end()));
    }
  }

  Names texts() const { return {texts_.begin(), texts_.end()}; }

  /// Returns nothing if no value was offered.
  std::optional<std::string> to(std::string_view typed) const {
    if (number_) return number_->second;
    return texts_.empty() ? std::nullopt : std::optional(in_quotes(nearest_name(typed, texts())));
  }

 private:
  std::optional<double> target_;
  std::optional<std::pair<double, std::string>> number_;  // with its distance
  std::set<std::string> texts_;
};

class WarningMatcher final : public Matcher {
 public:
  explicit WarningMatcher(const Condition& condition) : Matcher(condition) {
    std::vector<Hazard> hazards;
    read_hazards(condition.value, hazards);
    for (const Hazard hazard : hazards) wanted_ |= bit_of(hazard);
  }

  std::vector<Miss> misses() const override {
    if (!has_only_mismatches()) return {};
    return {{.value = condition().value,
             .hint = seen_ == 0 ? "no warning was seen"
                                : fmt::format("only {} was seen", join(hazard_names(seen_), " or "))}};
  }

 private:
  bool matches(TiledPoint& tiled) override {
    const uint64_t hazards = hazard_bits(tiled.result.warnings);
    if ((hazards & ~seen_) != 0) seen_ |= hazards;
    return (hazards & wanted_) != 0;
  }

  uint64_t wanted_ = 0;
  std::atomic<uint64_t> seen_ = 0;
};

// The distance is unsigned, because two integers can lie more than 2⁶³ apart.
uint64_t distance(int64_t one, int64_t other) {
  return static_cast<uint64_t>(std::max(one, other)) - static_cast<uint64_t>(std::min(one, other));
}

/// Returns the greatest of the run's values that is not above `value`, or the first if all of them are.
int64_t floor_in(const Axis::Run& run, int64_t value) {
  if (value <= run.first) return run.first;
  return run.at(static_cast<int64_t>(std::min<uint64_t>(distance(run.first, value) / run.step, run.count - 1)));
}

class IntegerAxisMatcher final : public Matcher {
 public:
  IntegerAxisMatcher(const Condition& condition, const Space& space, size_t axis)
      : Matcher(condition), values_(space.axes()[axis]), axis_(axis) {
    const Axis wanted = space.read_like(axis, condition.value);
    first_ = wanted.code_at(0);
    for (const Axis::Run& run : wanted.runs()) {
      if (run.count == 1) {
        singles_.insert(run.first);
      } else {
        ranges_.push_back(run);
      }
    }
  }

  std::vector<Miss> misses() const override {
    if (!has_only_mismatches()) return {};
    int64_t nearest = values_.code_at(0);
    for (const Axis::Run& run : values_.runs()) {
      const int64_t below = floor_in(run, first_);
      for (const int64_t value : {below, below < run.last() ? below + run.step : below}) {
        if (distance(value, first_) < distance(nearest, first_)) nearest = value;
      }
    }
    return {{.value = condition().value,
             .hint = is_wanted(nearest) ? "" : fmt::format("the nearest value on the axis is {}", nearest)}};
  }

 private:
  bool matches(TiledPoint& tiled) override { return is_wanted(tiled.point[axis_]); }

  bool is_wanted(int64_t value) const {
    return singles_.contains(value) ||
           std::ranges::any_of(ranges_, [&](const Axis::Run& run) { return floor_in(run, value) == value; });
  }

  const Axis& values_;
  size_t axis_;
  int64_t first_ = 0;
  std::set<int64_t> singles_;
  std::vector<Axis::Run> ranges_;
};

class ListedAxisMatcher final : public Matcher {
 public:
  ListedAxisMatcher(const Condition& condition, const Space& space, size_t axis)
      : Matcher(condition), values_(space.axes()[axis]), axis_(axis) {
    const Axis wanted = space.read_like(axis, condition.value);
    std::set<std::string> texts;
    for (int64_t code = 0; code < wanted.size(); ++code) texts.insert(wanted.text_of(code));
    std::set<std::string> absent = texts;
    for (int64_t code = 0; code < values_.size(); ++code) {
      const std::string text = values_.text_of(code);
      is_wanted_.push_back(texts.contains(text));
      absent.erase(text);
    }
    // A range may well reach beyond the axis, but a value that was typed should be on it.
    if (!wanted.has_order()) {
      absent_.assign(absent.begin(), absent.end());
    } else if (absent.size() == texts.size()) {
      absent_ = {condition.value};
    }
  }

  std::vector<Miss> misses() const override {
    if (absent_.empty() && has_only_mismatches()) return {{.value = condition().value, .hint = ""}};
    constexpr size_t kMostNamed = 8;
    std::vector<Miss> found;
    for (const std::string& value : std::span(absent_).first(std::min(absent_.size(), kMostNamed))) {
      NearestValue nearest(value.substr(0, value.find("..")));
      for (int64_t code = 0; code < values_.size(); ++code) nearest.offer(values_.text_of(code));
      found.push_back({.value = value, .hint = "the nearest value on the axis is " + nearest.to(value).value_or("")});
    }
    return found;
  }

 private:
  bool matches(TiledPoint& tiled) override { return is_wanted_[tiled.point[axis_]]; }

  const Axis& values_;
  size_t axis_;
  std::vector<bool> is_wanted_;  // by code
  std::vector<std::string> absent_;
};

void require_among(const Names& known, std::string_view key, std::string_view value) {
  const auto is_same = [&](std::string_view name) { return lower_case(name) == lower_case(value); };
  if (std::ranges::none_of(known, is_same)) throw Error(unknown_name(key, value, known));
}

void require_possible(std::string_view key, std::string_view value, const Operator& op) {
  if (key == "status") require_among({"ok", "rejected"}, key, value);
  if (key == "strategy" && op.has_fixed_strategies) require_among(strategy_names(op), key, value);
  const bool is_number = key == "tiling_key" || key == "block_dim" || key == "workspace_size";
  if (is_number && !parse_real(value) && !parse_size(value)) fail("{} is not a number", in_quotes(value));
}

/// Matches any other key of a result.
class KeyMatcher final : public Matcher {
 public:
  KeyMatcher(const Condition& condition, size_t number, const Space& space)
      : Matcher(condition),
        op_(*space.specimen().op),
        number_(number),
        column_(column_at(condition.key, space)),
        nearest_(trim(split(condition.value, ",").front())) {
    for (const std::string_view value : split(condition.value, ",")) {
      require_possible(condition.key, trim(value), op_);
      Alternative& alternative = alternatives_.emplace_back();
      alternative.typed = trim(value);
      for (const std::string& spelling : spellings_of(trim(value))) spellings_[spelling].push_back(&alternative);
      has_names_ = has_names_ || !number_in(value);
    }
    // The commas may also belong to one value, such as a shape.
    for (const std::string& spelling : spellings_of(condition.value)) {
      for (Alternative& alternative : alternatives_) spellings_[spelling].push_back(&alternative);
    }
  }

  std::vector<Miss> misses() const override {
    const auto miss = [&](const std::string& value) {
      const auto nearest = nearest_.to(value);
      return Miss{.value = value, .hint = nearest ? "the nearest value seen is " + *nearest : "none has this key"};
    };
    if (has_only_mismatches()) return {miss(condition().value)};
    std::vector<Miss> found;
    for (const auto& [typed, has_matched] : alternatives_) {
      if (has_match() && !has_matched && !number_in(typed)) found.push_back(miss(typed));
    }
    return found;
  }

  void require_known_strategies() const override {
    if (condition().key != "strategy") return;
    Names known = strategy_names(op_);
    std::ranges::copy(nearest_.texts(), std::back_inserter(known));
    for (const auto& [typed, has_matched] : alternatives_) {
      if (!has_matched) require_among(known, "strategy", typed);
    }
  }

 private:
  struct Alternative {
    std::string typed;
    std::atomic<bool> has_matched = false;
  };

  bool matches(TiledPoint& tiled) override {
    const std::string value = json::to_bare_text(column_.read(tiled.view()));
    if (!has_match() || (has_names_ && alternatives_.size() > 1)) note(value, tiled.last_values);
    const auto found = spellings_.find(lower_case(value));
    if (found == spellings_.end()) return false;
    for (Alternative* alternative : found->second) set(alternative->has_matched);
    return true;
  }

  /// Most points repeat the value of the point before, and so need no lock.
  void note(const std::string& value, std::vector<std::string>& last_values) {
    if (last_values.size() <= number_) last_values.resize(number_ + 1);
    if (value.empty() || value == last_values[number_]) return;
    last_values[number_] = value;
    const std::scoped_lock lock(mutex_);
    nearest_.offer(value);
  }

  const Operator& op_;
  size_t number_;
  Column column_;
  std::deque<Alternative> alternatives_;
  std::map<std::string, std::vector<Alternative*>> spellings_;
  bool has_names_ = false;
  std::mutex mutex_;
  NearestValue nearest_;
};

/// A point does not match if the answer depends on a key that its result lacks.
class ExpressionMatcher final : public Matcher {
 public:
  ExpressionMatcher(const Condition& condition, const Predicate& expression)
      : Matcher(condition), expression_(expression) {}

  std::vector<Miss> misses() const override {
    if (!has_only_mismatches()) return {};
    return {{.value = "", .hint = was_decided_ ? "" : "no result has the keys that it needs"}};
  }

 private:
  bool matches(TiledPoint& tiled) override {
    try {
      const std::optional<bool> holds = expression_.holds(tiled.view());
      if (holds.has_value()) set(was_decided_);
      return holds == true;
    } catch (const Error& error) {
      tiled.fail_here(Error(fmt::format("--where {}: {}", in_quotes(expression_.text()), error.what())));
    }
  }

  const Predicate& expression_;
  std::atomic<bool> was_decided_ = false;
};

}  // namespace

std::unique_ptr<Matcher> make_matcher(const Condition& condition, size_t number, const Space& space) {
  if (const auto& expression = condition.expression) {
    return std::make_unique<ExpressionMatcher>(condition, *expression);
  }
  if (condition.key == Condition::kWarningKey) return std::make_unique<WarningMatcher>(condition);
  const auto axis = space.axis_at(condition.key);
  if (!axis) return std::make_unique<KeyMatcher>(condition, number, space);
  if (space.axes()[*axis].has_integers()) return std::make_unique<IntegerAxisMatcher>(condition, space, *axis);
  return std::make_unique<ListedAxisMatcher>(condition, space, *axis);
}

}  // namespace tilecalc
