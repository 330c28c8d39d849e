#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tilecalc::app {

using Row = std::vector<std::string>;

/// Lines of cells in aligned columns. Only a row's last cell may hold colour or text that is not ASCII.
std::string table_text(const std::vector<Row>& rows, std::string_view indent = "");

}  // namespace tilecalc::app
