#include "lib/base/numbers.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <numeric>

#include "lib/base/format.h"
#include "lib/base/text.h"

namespace tilecalc {
namespace {

constexpr int64_t kLargest = std::numeric_limits<int64_t>::max();
constexpr std::array<std::string_view, 7> kUnits = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};

/// Returns the power of 1024 that a unit stands for: 2 for "MiB".
std::optional<int> unit_power(std::string_view spelled) {
  const std::string unit = lower_case(trim(spelled));
  if (unit.empty() || unit == "b") return 0;
  const size_t position = std::string_view("kmgt").find(unit.front());
  const std::string_view rest = std::string_view(unit).substr(1);
  if (position == std::string_view::npos || (!rest.empty() && rest != "b" && rest != "ib")) return std::nullopt;
  return static_cast<int>(position) + 1;
}

}  // namespace

std::optional<int64_t> parse_integer(std::string_view text) {
  if (drop_prefix(text, "+") && text.starts_with('-')) return std::nullopt;
  int64_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end()) return std::nullopt;
  return value;
}

std::optional<uint64_t> take_unsigned(std::string_view& text) {
  std::string_view digits = text;
  const int base = drop_prefix(digits, "0x") || drop_prefix(digits, "0X") ? 16 : 10;
  uint64_t value = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value, base);
  if (error != std::errc()) return std::nullopt;
  text = {end, text.end()};
  return value;
}

std::optional<uint64_t> parse_unsigned(std::string_view text) {
  const auto value = take_unsigned(text);
  return text.empty() ? value : std::nullopt;
}

std::optional<double> parse_real(std::string_view text) {
  const std::string terminated(trim(text));
  char* end = nullptr;
  const double value = std::strtod(terminated.c_str(), &end);
  if (terminated.empty() || end != terminated.data() + terminated.size()) return std::nullopt;
  return value;
}

std::optional<int64_t> parse_size(std::string_view text) {
  text = trim(text);
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number, std::chars_format::fixed);
  const auto power = unit_power({end, text.end()});
  if (error != std::errc() || !power) return std::nullopt;
  const double bytes = std::ldexp(number, 10 * *power);
  if (bytes < 0 || bytes >= 0x1p63 || bytes != std::floor(bytes)) return std::nullopt;
  return static_cast<int64_t>(bytes);
}

std::string size_text(int64_t bytes) {
  auto amount = static_cast<double>(bytes);
  size_t unit = 0;
  for (; amount >= kKiB; ++unit) amount /= kKiB;
  return fmt::format("{:.4g} {}", amount, kUnits.at(unit));
}

double share_of(int64_t portion, int64_t whole) {
  return static_cast<double>(portion) / static_cast<double>(std::max<int64_t>(whole, 1));
}

std::string percent_text(double share) {
  const double thousandths = std::round(share * 1000);
  if (share == 1) return "100%";
  return fmt::format("{:.1f}%", (share < 1 ? std::min(thousandths, 999.0) : std::max(thousandths, 1001.0)) / 10);
}

std::string ratio_text(int64_t portion, int64_t whole) {
  const double ratio = share_of(portion, whole);
  return ratio < 100 ? fmt::format("{:.3g}", ratio) : fmt::format("{:.0f}", ratio);
}

int64_t saturating_add(int64_t left, int64_t right) {
  int64_t sum = 0;
  return __builtin_add_overflow(left, right, &sum) ? kLargest : sum;
}

int64_t saturating_multiply(int64_t left, int64_t right) {
  int64_t product = 0;
  return __builtin_mul_overflow(left, right, &product) ? kLargest : product;
}

int64_t saturating_product(std::initializer_list<int64_t> factors) {
  return std::accumulate(factors.begin(), factors.end(), int64_t{1}, saturating_multiply);
}

}  // namespace tilecalc
