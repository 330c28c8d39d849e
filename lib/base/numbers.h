#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

namespace tilecalc {

inline constexpr int64_t kKiB = 1024;
inline constexpr int64_t kMiB = 1024 * kKiB;

/// Parses decimal digits with an optional sign, and allows nothing else in the text.
std::optional<int64_t> parse_integer(std::string_view text);

/// These parse decimal, or hex after "0x". `take_unsigned` removes the number from the start of a longer text.
std::optional<uint64_t> parse_unsigned(std::string_view text);
std::optional<uint64_t> take_unsigned(std::string_view& text);

/// Parses a number as `strtod` does, "inf" and "nan" included. Blanks around it are ignored.
std::optional<double> parse_real(std::string_view text);

/// Parses a byte count such as "196608", "192K", "192KB", "192 KiB" or "1.5MiB". Every unit is 1024-based.
std::optional<int64_t> parse_size(std::string_view text);

/// Formats a byte count, rounded, as in "192 KiB" or "1.5 GiB".
std::string size_text(int64_t bytes);

/// Returns `portion / whole`, where a `whole` of 0 counts as 1.
double share_of(int64_t portion, int64_t whole);

/// Formats a share as in "99.9%". Only a share of exactly 1 gives "100%".
std::string percent_text(double share);

/// Formats `portion / whole` as in "1.67" or "250".
std::string ratio_text(int64_t portion, int64_t whole);

/// These add or multiply sizes, and return the largest int64 on overflow.
int64_t saturating_add(int64_t left, int64_t right);
int64_t saturating_multiply(int64_t left, int64_t right);
int64_t saturating_product(std::initializer_list<int64_t> factors);

/// Multiplies modulo 2⁶⁴, to match CANN where it lets a product wrap.
constexpr int64_t wrapping_multiply(int64_t left, int64_t right) {
  return static_cast<int64_t>(static_cast<uint64_t>(left) * static_cast<uint64_t>(right));
}

}  // namespace tilecalc
