#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "lib/base/numbers.h"
#include "lib/base/text.h"

// These find the text around a marker, anywhere in a log's line.
namespace tilecalc::markers {

inline std::optional<std::string_view> after(std::string_view line, std::string_view marker) {
  const size_t found = line.find(marker);
  return found == std::string_view::npos ? std::nullopt : std::optional(line.substr(found + marker.size()));
}

/// Returns the whole text if it lacks the marker.
inline std::string_view before(std::string_view text, std::string_view marker) {
  return text.substr(0, text.find(marker));
}

inline std::string_view without_leading(std::string_view text, std::string_view letters) {
  return text.substr(std::min(text.find_first_not_of(letters), text.size()));
}

inline std::optional<uint64_t> number_after(std::string_view line, std::string_view marker) {
  std::string_view rest = without_leading(after(line, marker).value_or(""), " =:");
  return take_unsigned(rest);
}

inline std::optional<std::string> text_after(std::string_view line, std::string_view marker,
                                             std::string_view ends = ", ;[") {
  const auto rest = after(line, marker);
  if (!rest) return std::nullopt;
  const std::string_view text = without_leading(*rest, " ");
  return std::string(text.substr(0, text.find_first_of(ends)));
}

/// Returns the letters, digits and underscores that `text` ends with.
inline std::string_view last_name(std::string_view text) {
  return text.substr(text.find_last_not_of("0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ") + 1);
}

}  // namespace tilecalc::markers
