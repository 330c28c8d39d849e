#pragma once

#include <utility>
#include <variant>
#include <vector>

#include "lib/base/message.h"
#include "lib/model/result.h"

namespace tilecalc {

struct Refusal {
  Message reason;
  bool rejects_case;
};

/// A strategy's answer: a plan, or why not.
using Attempt = std::variant<Plan, Refusal>;

/// The strategy does not apply, and the next one is tried.
template <class... Args>
Refusal decline(fmt::format_string<const Args&...> format, const Args&... args) {
  return {.reason = Message(format, args...), .rejects_case = false};
}

/// The strategy applies and fails, which ends the search.
template <class... Args>
Refusal reject(fmt::format_string<const Args&...> format, const Args&... args) {
  return {.reason = Message(format, args...), .rejects_case = true};
}

/// Gives the result of the first strategy that does not decline. Each row has a `strategy` and its `attempt`. A
/// `Problem` is a valid case, reduced to what tiling reads. It has a `dtype`, and a `summary()` for `explain`.
template <class Table, class Problem>
Result choose_strategy(const Table& table, const Problem& problem, const Platform& platform,
                       std::vector<Output> outputs) {
  Result result{.reason = Message("no strategy takes the case"), .outputs = std::move(outputs)};
  result.problem = problem.summary();
  result.declined.reserve(table.size());
  for (const auto& row : table) {
    Attempt attempt = row.attempt(problem, platform);
    if (const auto* refusal = std::get_if<Refusal>(&attempt)) {
      if (refusal->rejects_case) {
        result.reason = refusal->reason;
        result.rejected_by = row.strategy.name;
        break;
      }
      result.declined.push_back({.strategy = row.strategy.name, .reason = refusal->reason});
      continue;
    }
    Plan& plan = result.plan.emplace(std::get<Plan>(std::move(attempt)));
    plan.strategy = &row.strategy;
    plan.dtype = problem.dtype;
    plan.block_size = platform.block_size;
    result.warnings = std::exchange(plan.search_warnings, {});
    result.is_model = platform.block_size != kCannBlockSize && !row.strategy.ignores_block_size;
    break;
  }
  return result;
}

}  // namespace tilecalc
