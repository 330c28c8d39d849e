#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "app/common/text_layout.h"

namespace tilecalc::app {

/// Marks a user's text as code, in which no host of pull requests looks for markup, links or mentions. The result may
/// stand in a table.
std::string markdown_code(std::string_view text);

/// The cells are Markdown already, and the first row is the header.
std::string markdown_table(const std::vector<Row>& rows);

}  // namespace tilecalc::app
