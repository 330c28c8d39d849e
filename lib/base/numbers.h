#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

namespace tilecalc {

inline constexpr int64_t kKiB = 1024;
inline constexpr int64_t kMiB = 1024 * kKiB;

/// Decimal digits with an optional sign, and nothing else.
std::optional<int64_t> parse_integer(std::string_view text);

/// In decimal, or in hex after "0x". `take_unsigned` removes it from the start of a longer text.
std::optional<uint64_t> parse_unsigned(std::string_view text);
std::optional<uint64_t> take_unsigned(std::string_view& text);

/// As C reads a number, "inf" and "nan" included. Blanks around it do not count.
std::optional<double> parse_real(std::string_view text);

/// A byte count such as "196608", "192K", "192KB", "192 KiB" or "1.5MiB". Every unit is 1024-based.
std::optional<int64_t> parse_size(std::string_view text);

/// "192 KiB", "1.5 GiB": for people, and rounded.
std::string size_text(int64_t bytes);

/// A `whole` of 0 counts as 1.
double share_of(int64_t part, int64_t whole);

/// "99.9%". Only a share of exactly 1 gives "100%".
std::string percent_text(double share);

/// "1.67", "250"
std::string ratio_text(int64_t part, int64_t whole);

/// Sums and products of sizes, which stop at the largest int64.
int64_t saturating_add(int64_t left, int64_t right);
int64_t saturating_multiply(int64_t left, int64_t right);
int64_t saturating_product(std::initializer_list<int64_t> factors);

/// A product modulo 2⁶⁴, for where CANN lets one wrap.
constexpr int64_t wrapping_multiply(int64_t left, int64_t right) {
  return static_cast<int64_t>(static_cast<uint64_t>(left) * static_cast<uint64_t>(right));
}

}  // namespace tilecalc
