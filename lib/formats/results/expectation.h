#pragma once

#include <span>
#include <string>
#include <vector>

#include "lib/base/json/node.h"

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

/// "block_dim: expected 3, got 48"
std::string difference_text(const Difference& difference);

/// As JSON, but "nothing" for null.
std::string value_text(const json::Value& value);

json::Array differences_json(const std::vector<Difference>& differences);

/// Whether a result needs its `explain` for these keys.
bool pins_explanation(std::span<const std::string> pinned);

/// What a case that is recorded now expects: the status, the strategy, the key, the block dim, the workspace, the
/// warnings' codes and the route's path, and the `pinned` keys. It holds those that the result has.
json::Value new_expectation(const json::Value& result, std::span<const std::string> pinned);

/// `expect` with the result's values for the keys that it holds, or a new one if the status has changed. What it
/// expects of a run stays if one could have been made, and was not.
json::Value updated_expectation(const json::Node& expect, const json::Value& result,
                                std::span<const std::string> pinned);

}  // namespace tilecalc
