#pragma once

#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

#include "lib/model/operator.h"

namespace tilecalc {

/// How many cases of one operator reached each of its strategies.
struct Reach {
  struct Count {
    std::string_view name;
    int64_t cases = 0;
  };

  explicit Reach(const Operator& op) {
    for (const Strategy* strategy : op.strategies) listed.push_back({.name = strategy->name});
  }

  void count(const Result& result) {
    if (!result.plan) {
      ++(result.accepted() ? without_plan : rejected);
    } else if (const auto index = index_of(listed, result.strategy_name())) {
      ++listed[*index].cases;
    } else {
      ++unlisted[result.strategy_name()];
    }
  }

  std::vector<Count> listed;                     // in the operator's order
  std::map<std::string_view, int64_t> unlisted;  // strategies that the operator used without declaring them
  int64_t without_plan = 0;
  int64_t rejected = 0;
};

}  // namespace tilecalc
