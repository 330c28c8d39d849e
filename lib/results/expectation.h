#pragma once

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

}  // namespace tilecalc
