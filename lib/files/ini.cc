#include "lib/files/ini.h"

#include <ini.h>

#include <algorithm>
#include <utility>

#include "lib/base/numbers.h"
#include "lib/base/text.h"

namespace tilecalc {
namespace {

struct Reading {
  std::string_view rest;
  int64_t line = 0;
  int64_t section_line = 0;
  json::Object sections{};
};

/// inih would take an indented line, the rest of a long one or a colon for something else.
char* give_line(char* buffer, int capacity, void* state) {
  auto& reading = *static_cast<Reading*>(state);
  if (reading.rest.empty()) return nullptr;
  const size_t length = std::min(reading.rest.find('\n'), reading.rest.size() - 1) + 1;
  const std::string_view line = trim(reading.rest.substr(0, length));
  reading.rest.remove_prefix(length);
  ++reading.line;
  if (line.starts_with('[')) reading.section_line = reading.line;
  const bool counts = line.starts_with('[') || line.find('=') < line.find(':');
  buffer[line.copy(buffer, counts ? capacity - 2 : 0)] = '\0';
  return buffer;
}

int take_entry(void* state, const char* section, const char* key, const char* text) {
  auto& reading = *static_cast<Reading*>(state);
  if (reading.sections.empty() || reading.sections.back().value.line() != reading.section_line) {
    reading.sections.emplace_back(trim(section), json::Object());
    reading.sections.back().value.set_line(reading.section_line);
  }
  if (*key != '\0' && *text != '\0') {
    const auto integer = parse_integer(text);
    json::Value value = integer ? json::Value(*integer) : json::Value(std::string(text));
    reading.sections.back().value.add(key, std::move(value)).set_line(reading.line);
  }
  return 1;
}

}  // namespace

json::Value parse_ini(std::string_view text) {
  Reading reading{.rest = text};
  ini_parse_stream(give_line, &reading, take_entry, &reading);
  json::Value document = std::move(reading.sections);
  document.set_line(1);
  return document;
}

}  // namespace tilecalc
