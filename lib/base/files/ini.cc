#include "lib/base/files/ini.h"

#include <algorithm>
#include <optional>

#include "lib/base/characters.h"
#include "lib/base/json/parse.h"
#include "lib/base/numbers.h"
#include "lib/base/text.h"

namespace tilecalc {
namespace {

std::string_view unquoted(std::string_view value) {
  const bool is_quoted = value.size() >= 2 && value.front() == value.back() && value.find_first_of("\"'") == 0;
  return is_quoted ? value.substr(1, value.size() - 2) : value;
}

/// Finds a full-width mark in a line that was meant as an assignment or a section's head, and so is neither.
std::optional<Lookalike> misleading_mark(std::string_view line) {
  if (line.find_first_of("#;") == 0 || line.find('=') != std::string_view::npos) return std::nullopt;
  const auto mark = first_lookalike(line);
  return mark && (mark->ascii == '=' || mark->ascii == '[' || mark->ascii == ']') ? mark : std::nullopt;
}

}  // namespace

json::Value parse_ini(std::string_view text) {
  json::Value document = json::Object();
  document.set_line(1);
  json::Value* section = nullptr;
  int64_t line_number = 0;
  for (std::string_view line : split(text, "\n")) {
    ++line_number;
    line = trim(line.substr(0, std::min({line.find(" ;"), line.find("\t;"), line.find(" #"), line.find("\t#")})));
    // CANN would pass over such a line, and the figure that it was meant to give would be lost in silence.
    if (const auto mark = misleading_mark(line)) {
      throw json::LineError(line_number, fmt::format("there is {}", to_text(*mark)));
    }
    if (drop_prefix(line, "[")) {
      section = &document.add(trim(line.substr(0, line.find(']'))), json::Object());
      section->set_line(line_number);
    } else if (const size_t equals = line.find('=');
               section != nullptr && equals != std::string_view::npos && line.find_first_of("#;=") != 0) {
      const std::string_view value = unquoted(trim(line.substr(equals + 1)));
      const auto integer = parse_integer(value);
      if (!value.empty()) {
        section->add(trim(line.substr(0, equals)), integer ? json::Value(*integer) : json::Value(value))
            .set_line(line_number);
      }
    }
  }
  // Drop empty sections, so that one does not hide a later section of the same name.
  std::erase_if(*document.get_if<json::Object>(),
                [](const json::Member& member) { return member.value.get_if<json::Object>()->empty(); });
  return document;
}

}  // namespace tilecalc
