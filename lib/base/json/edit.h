#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "lib/base/json/value.h"

namespace tilecalc::json {

struct Edit {
  Span span;  // empty for an insertion
  std::string text;
};

/// The few edits, in order, that give the member `key` of `object` the value `wanted`. `object` was parsed from `text`
/// and has a member. What is already right keeps its bytes, no comment is lost, and new text is spaced like the old.
std::vector<Edit> edits_to_set(std::string_view text, const Value& object, std::string_view key, const Value& wanted);

}  // namespace tilecalc::json
