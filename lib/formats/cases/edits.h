#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "lib/base/json/node.h"
#include "lib/model/tiling_edits.h"

// A case's `TilingEdits`, in JSON and as arguments. A name is `block_dim`, `tiling_key`, `workspace_size`,
// `tiling_bytes`, or the path of a field. That path may start with `tiling_data.`, as it does in a result.
namespace tilecalc {

/// Adds the members of a case's `tiling`.
void read_edits(const json::Node& object, TilingEdits& edits);

/// Adds one edit, in place of an earlier one of that name. An object stands for its members, and null for no edit.
void set_edit(std::string_view name, const json::Value& value, TilingEdits& edits);

/// Parses the text after `NAME=`.
json::Value edit_value(std::string_view name, std::string_view text);

/// Returns the name under which `edits_json` writes an edit.
std::string edit_key(std::string_view name);
json::Object edits_json(const TilingEdits& edits);

/// Returns `tiling.NAME=VALUE` for each edit, as shorthand takes it.
std::vector<std::string> edit_arguments(const TilingEdits& edits);

}  // namespace tilecalc
