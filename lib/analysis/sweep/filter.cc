#include "lib/analysis/sweep/filter.h"

#include <algorithm>

#include "lib/analysis/sweep/matcher.h"

namespace tilecalc {
namespace {

[[noreturn]] void fail_in(const Condition& condition, const Error& error) {
  fail("--where {}: {}", in_quotes(to_text(condition)), error.what());
}

}  // namespace

std::string to_text(const Condition& condition) {
  if (condition.expression) return condition.expression->text();
  std::string_view key = condition.key;
  drop_prefix(key, "point.");
  return fmt::format("{}={}", key, condition.value);
}

Filter::Filter(std::span<const Condition> conditions, const Space& space) {
  for (size_t number = 0; number < conditions.size(); ++number) {
    const Condition& condition = conditions[number];
    try {
      const bool reads_run =
          condition.expression ? condition.expression->reads_run() : condition.key.starts_with("run.");
      (reads_run ? on_run_ : on_tiling_).push_back(make_matcher(condition, number, space));
    } catch (const Error& error) {
      fail_in(condition, error);
    }
  }
}

Filter::~Filter() = default;

bool Filter::passes(const Matchers& matchers, TiledPoint& tiled) {
  return std::ranges::all_of(matchers, [&](const auto& matcher) { return matcher->passes(tiled); });
}

std::vector<std::string> Filter::misses() const {
  std::vector<std::string> sentences;
  std::string_view among;  // a condition sees only the points that those before it keep
  for (const Matchers* matchers : {&on_tiling_, &on_run_}) {
    for (const auto& matcher : *matchers) {
      for (const auto& [value, hint] : matcher->misses()) {
        const Condition& condition = matcher->condition();
        const std::string typed = to_text(Condition{condition.key, value, condition.expression});
        sentences.push_back(
            fmt::format("--where {} matches no point{}{}{}.", in_quotes(typed), among, hint.empty() ? "" : "; ", hint));
      }
      among = " that the other conditions keep";
    }
  }
  return sentences;
}

void Filter::require_known_strategies() const {
  for (const auto& matcher : on_tiling_) {
    try {
      matcher->require_known_strategies();
    } catch (const Error& error) {
      fail_in(matcher->condition(), error);
    }
  }
}

}  // namespace tilecalc
