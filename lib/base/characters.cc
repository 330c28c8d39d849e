#include "lib/base/characters.h"

#include <algorithm>
#include <array>
#include <cctype>

#include "lib/base/format.h"
#include "lib/base/text.h"

namespace tilecalc {
namespace {

constexpr auto kLookalikes = std::to_array<Lookalike>({
    {0xFF0C, "a full-width comma", ','},
    {0xFF1A, "a full-width colon", ':'},
    {0xFF1B, "a full-width semicolon", ';'},
    {0xFF02, "a full-width quote", '"'},
    {0xFF07, "a full-width quote", '\''},
    {0xFF08, "a full-width parenthesis", '('},
    {0xFF09, "a full-width parenthesis", ')'},
    {0xFF3B, "a full-width bracket", '['},
    {0xFF3D, "a full-width bracket", ']'},
    {0x3010, "a full-width bracket", '['},
    {0x3011, "a full-width bracket", ']'},
    {0xFF5B, "a full-width brace", '{'},
    {0xFF5D, "a full-width brace", '}'},
    {0xFF0E, "a full-width full stop", '.'},
    {0xFF0D, "a full-width minus sign", '-'},
    {0xFF1D, "a full-width equals sign", '='},
    {0x3001, "a full-width ideographic comma", ','},
    {0x3002, "a full-width ideographic full stop", '.'},
    {0x300C, "a full-width corner quote", '"'},
    {0x300D, "a full-width corner quote", '"'},
    {0x201C, "a curly quote", '"'},
    {0x201D, "a curly quote", '"'},
    {0x201E, "a curly quote", '"'},
    {0x2018, "a curly quote", '\''},
    {0x2019, "a curly quote", '\''},
    {0x2212, "a typographic minus sign", '-'},
    {0x2013, "an en dash", '-'},
    {0x2014, "an em dash", '-'},
    {0x00D7, "a multiplication sign", 'x'},
    {0x00A0, "a no-break space", ' '},
    {0x202F, "a narrow no-break space", ' '},
    {0x3000, "a full-width ideographic space", ' '},
    {0x200B, "a zero-width space", '\0'},
    {0xFEFF, "a byte-order mark", '\0'},
});

}  // namespace

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
}

bool is_utf8(std::string_view text) {
  if (is_ascii(text)) return true;
  while (!text.empty()) {
    const size_t length = utf8_length(text);
    if (length == 0) return false;
    text.remove_prefix(length);
  }
  return true;
}

size_t count_characters(std::string_view text) {
  return std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xC0) != 0x80; });
}

std::optional<Lookalike> leading_lookalike(std::string_view text) {
  const size_t length = utf8_length(text);
  if (length < 2) return std::nullopt;
  char32_t code = static_cast<unsigned char>(text.front()) & (0x7FU >> length);
  for (const unsigned char byte : text.substr(1, length - 1)) code = (code << 6) | (byte & 0x3FU);

  const auto* known = std::ranges::find(kLookalikes, code, &Lookalike::code);
  if (known != kLookalikes.end()) return *known;
  if (code >= 0x2000 && code <= 0x200A) return Lookalike{.code = code, .name = "a typographic space", .ascii = ' '};
  // The full-width forms are in the order of ASCII, from '!' to '~'.
  if (code < 0xFF01 || code > 0xFF5E) return std::nullopt;
  const auto ascii = static_cast<char>(code - 0xFF01 + '!');
  return Lookalike{
      .code = code, .name = std::isdigit(ascii) != 0 ? "a full-width digit" : "a full-width character", .ascii = ascii};
}

std::optional<Lookalike> first_lookalike(std::string_view text) {
  for (; !text.empty(); text.remove_prefix(1)) {
    if (const auto lookalike = leading_lookalike(text)) return lookalike;
  }
  return std::nullopt;
}

std::string to_text(const Lookalike& lookalike) {
  const std::string text = fmt::format("{} (U+{:04X})", lookalike.name, static_cast<uint32_t>(lookalike.code));
  return lookalike.ascii == '\0' ? text : fmt::format("{} in place of '{}'", text, lookalike.ascii);
}

}  // namespace tilecalc
