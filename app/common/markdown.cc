#include "app/common/markdown.h"

#include <cctype>

#include "lib/base/format.h"
#include "lib/base/text.h"

namespace tilecalc::app {

std::string markdown_code(std::string_view text) {
  const std::string plain = printable(trim(text));
  if (plain.empty()) return {};
  // Parsers disagree on how these are escaped between backticks in a table, and all of them read entities.
  if (plain.find_first_of("`|\\<[") == std::string::npos) return fmt::format("`{}`", plain);
  std::string escaped;
  for (const char letter : plain) {
    const bool is_special = std::ispunct(static_cast<unsigned char>(letter)) != 0 && letter != ',' && letter != '=';
    escaped += is_special ? fmt::format("&#{};", static_cast<int>(letter)) : std::string(1, letter);
  }
  return fmt::format("<code>{}</code>", escaped);
}

std::string markdown_table(const std::vector<Row>& rows) {
  std::string text;
  for (const Row& row : rows) {
    const bool is_header = text.empty();
    text += fmt::format("| {} |\n", join(row, " | "));
    if (is_header) text += fmt::format("| {} |\n", join(Row(row.size(), "---"), " | "));
  }
  return text;
}

}  // namespace tilecalc::app
