#pragma once

#include <span>
#include <string>
#include <vector>

#include "lib/json/node.h"

namespace tilecalc {

struct Difference {
  std::string key;  // dotted
  json::Value expected;
  json::Value actual;  // null if the result has no such key
};

/// Whether `expect` holds anything to compare. `{}` and `{"tiling_data": {}}` do not.
bool expects_something(const json::Value& expect);

/// Compares exactly the keys that `expect` holds: arrays whole, integers exactly, floats by their float32 bits, and
/// warnings as a set of codes.
std::vector<Difference> differences(const json::Node& expect, const json::Value& result);

/// What a case that is recorded now expects: the status, the strategy, the key, the block dim, the workspace, the
/// warnings' codes and the route's path, and the `pinned` keys. It holds those that the result has.
json::Value new_expectation(const json::Value& result, std::span<const std::string> pinned);

}  // namespace tilecalc
