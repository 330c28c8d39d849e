#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lib/base/json/node.h"

namespace tilecalc {

/// The objects of a result whose keys come from an operator's source, and so change as that is edited.
inline constexpr auto kKeysOfStructs = std::to_array<std::string_view>({"tiling_data", "explain.key"});

struct Difference {
  std::string key;  // a dotted path
  json::Value expected;
  json::Value actual;  // null if the result has no such key
};

/// Returns whether `expect` holds anything to compare. `{}` and `{"tiling_data": {}}` do not.
bool expects_something(const json::Value& expect);

/// Compares exactly the keys that `expect` holds: arrays whole, integers exactly, floats by their float32 bits, and
/// warnings as a set of codes. In `tiling_bytes`, ? is any digit, a dot is any digit or none, and a final * is any
/// rest.
std::vector<Difference> differences(const json::Node& expect, const json::Value& result);

/// Formats a difference as in "block_dim: expected 3, got 48".
std::string difference_text(const Difference& difference);

/// Formats a value as JSON, except that null becomes "nothing".
std::string value_text(const json::Value& value);

json::Array differences_json(const std::vector<Difference>& differences);

/// Returns whether a pinned key is under `explain`, so that the result must include its explanation.
bool pins_explanation(std::span<const std::string> pinned);
/// Returns whether a dotted key is `run` or lies under it, so that only a case that was run has it.
bool is_key_of_run(std::string_view key);

/// Builds the `expect` for a newly recorded case. It holds the status, strategy, tiling key, block dim, workspace size,
/// warning codes, route path, tiling data and `pinned` keys, as far as the result has them. If fields of the tiling
/// data are pinned by name, it holds only those.
json::Value new_expectation(const json::Value& result, std::span<const std::string> pinned);

/// Returns `expect` with the result's values for its keys, or a new expectation if the status has changed. The old
/// `run` is kept if the case was accepted but not run.
json::Value updated_expectation(const json::Node& expect, const json::Value& result,
                                std::span<const std::string> pinned);

}  // namespace tilecalc
