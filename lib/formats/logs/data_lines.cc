#include "lib/formats/logs/data_lines.h"

#include <algorithm>

#include "lib/base/numbers.h"

namespace tilecalc {
namespace {

/// A line of this length may have met the logger's limit. Its prefix decides where exactly it is cut.
constexpr size_t kFullLineLength = 800;

/// Joins the lines up to the first one that the logger cut, as the bytes after that have no known place.
std::span<const std::string> before_gap(std::span<const std::string> lines) {
  const auto is_full = [](const std::string& line) { return line.size() >= kFullLineLength; };
  return lines.first(std::min<size_t>(std::ranges::find_if(lines, is_full) - lines.begin() + 1, lines.size()));
}

DataLines read_hex(std::span<const std::string> lines) {
  constexpr size_t kLength = std::string_view("0x5a").size();
  std::string joined;
  for (const std::string_view line : lines) {
    // A framework's suffix may start with a letter that is a hex digit.
    const std::string_view digits =
        line.substr(0, std::min(line.find_first_not_of("0123456789abcdefABCDEFx "), line.size()));
    const std::string_view last = digits.substr(digits.rfind(' ') + 1);
    joined += digits.size() < line.size() && !last.starts_with("0x") && last != digits
                  ? digits.substr(0, digits.size() - last.size())
                  : digits;
  }
  std::erase(joined, ' ');
  std::string_view text = joined;
  Bytes bytes;
  while (text.starts_with("0x") && text.size() >= kLength) {
    const auto byte = parse_unsigned(text.substr(0, kLength));
    if (!byte) break;
    append_word(bytes, *byte, 1);
    text.remove_prefix(kLength);
  }
  return {.bytes = std::move(bytes), .is_cut = text.starts_with('0')};
}

/// Undoes C's escapes as protobuf writes them, with three octal digits. It stops at one that is cut short.
std::string unescaped(std::string_view text) {
  constexpr std::string_view kLetters = "nrt\"'\\";
  constexpr std::string_view kMeanings = "\n\r\t\"'\\";
  std::string bytes;
  while (!text.empty()) {
    if (!drop_prefix(text, "\\")) {
      bytes += text.front();
      text.remove_prefix(1);
    } else if (text.size() >= 3 && text[0] <= '3' &&
               text.substr(0, 3).find_first_not_of("01234567") == std::string_view::npos) {
      bytes += static_cast<char>(((text[0] - '0') * 64) + ((text[1] - '0') * 8) + (text[2] - '0'));
      text.remove_prefix(3);
    } else if (text.find_first_of(kLetters) == 0) {
      bytes += kMeanings[kLetters.find(text.front())];
      text.remove_prefix(1);
    } else {
      break;
    }
  }
  return bytes;
}

DataLines read_escaped(std::span<const std::string> lines) {
  std::string joined;
  for (const std::string& line : lines) {
    joined += line;
    // A blank is a byte here, and a copy of the log may have lost one at the end of a line.
    if (&line != &lines.back() && line.size() == kDataLineLength - 1) joined += ' ';
  }
  if (joined.find('\\') == std::string::npos) return {};
  std::string text = unescaped(joined);
  // A log that was kept inside a JSON or Python string has its backslashes doubled.
  if (text.find('\0') == std::string::npos && text.find("\\000") != std::string::npos) text = unescaped(text);
  const auto bytes = std::as_bytes(std::span(text));
  return {.bytes = {bytes.begin(), bytes.end()}, .is_cut = false};
}

}  // namespace

DataLines read_data_lines(std::span<const std::string> lines) {
  if (lines.empty()) return {};
  lines = before_gap(lines);
  const bool is_hex = trim(lines.front()).starts_with("0x") && lines.front().find("\\0") == std::string::npos;
  DataLines data = is_hex ? read_hex(lines) : read_escaped(lines);
  data.is_cut = data.is_cut || lines.back().size() >= kFullLineLength;
  return data;
}

}  // namespace tilecalc
