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

/// Returns the edits to `text`, in order, that set the member `key` of `object` to `wanted`. `object` must come from
/// `text` and not be empty. Values that are already right and all comments are kept. New text is spaced like the old.
std::vector<Edit> edits_to_set(std::string_view text, const Value& object, std::string_view key, const Value& wanted);

}  // namespace tilecalc::json
