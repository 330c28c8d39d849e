#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tilecalc {

inline constexpr int64_t kKiB = 1024;
inline constexpr int64_t kMiB = 1024 * kKiB;

/// Decimal digits with an optional sign, and nothing else.
std::optional<int64_t> parse_integer(std::string_view text);

/// A byte count such as "196608", "192K", "192KB", "192 KiB" or "1.5MiB". Every unit is 1024-based.
std::optional<int64_t> parse_size(std::string_view text);

/// "192 KiB", "1.5 GiB": for people, and rounded.
std::string size_text(int64_t bytes);

/// Sums and products of sizes, which stop at the largest int64.
int64_t saturating_add(int64_t left, int64_t right);
int64_t saturating_multiply(int64_t left, int64_t right);

/// A product modulo 2⁶⁴, for where CANN lets one wrap.
constexpr int64_t wrapping_multiply(int64_t left, int64_t right) {
  return static_cast<int64_t>(static_cast<uint64_t>(left) * static_cast<uint64_t>(right));
}

}  // namespace tilecalc
