#include "lib/formats/logs/kernel_name.h"

#include <algorithm>
#include <cctype>

#include "lib/base/numbers.h"
#include "lib/base/text.h"
#include "lib/formats/logs/markers.h"

namespace tilecalc {
namespace {

bool starts_with_digit(std::string_view text) { return text.find_first_of("0123456789") == 0; }

/// Finds the function in a mangled name. A demangler would not do: logs cut such names short and add suffixes to them.
std::string_view mangled_function(std::string_view name) {
  drop_prefix(name, "_");
  if (!drop_prefix(name, "Z")) return {};
  const bool is_nested = drop_prefix(name, "N");
  drop_prefix(name, "L");
  std::string_view function;
  while (starts_with_digit(name) && (is_nested || function.empty())) {
    const uint64_t length = take_unsigned(name).value_or(0);
    function = name.substr(0, length);
    if (function.empty()) break;
    name.remove_prefix(function.size());
  }
  return function;
}

/// A key may have 20 decimal digits, so in the last place such a piece is not a hash.
bool is_hash(std::string_view piece, bool is_last) {
  constexpr size_t kShortestHash = 16;
  return piece.size() >= kShortestHash && piece.find_first_not_of("0123456789abcdef") == std::string_view::npos &&
         !(is_last && parse_unsigned(piece));
}

}  // namespace

KernelName read_kernel_name(std::string_view name) {
  if (const std::string_view function = mangled_function(name); !function.empty()) return {.op = std::string(function)};
  if (name.empty() || markers::last_name(name) != name || starts_with_digit(name)) return {};

  // The number before __kernel0 counts compilations, and is no key.
  const bool has_no_key = name.find("__kernel") != std::string_view::npos;
  const bool is_tbe = drop_prefix(name, "te_");
  Names pieces = split(markers::before(name, "__kernel"), "_");
  if (pieces.size() > 2 && pieces[pieces.size() - 2] == "mix") pieces.resize(pieces.size() - 2);
  auto key = pieces.size() > 1 && !has_no_key ? parse_unsigned(pieces.back()) : std::nullopt;

  if (!name.empty() && std::isupper(static_cast<unsigned char>(name.front())) != 0) {
    if (pieces.size() > 1 && parse_unsigned(pieces[1]) && !is_hash(pieces[1], pieces.size() == 2)) return {};
    return {.op = std::string(pieces.front()),
            .key = key,
            .is_generated = pieces.size() > 2 || is_hash(pieces.back(), true)};
  }
  size_t end = 1;
  while (end < pieces.size() && !is_hash(pieces[end], end + 1 == pieces.size())) ++end;
  const bool has_hash = end < pieces.size();
  if (is_tbe && end + 2 == pieces.size() && key == 1) key.reset();
  if (!has_hash && key) --end;
  return {.op = join(std::span(pieces).first(end), "_"), .key = key, .is_generated = has_hash};
}

}  // namespace tilecalc
