#include "lib/base/expression/operations.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <compare>
#include <optional>

#include "lib/base/error.h"
#include "lib/base/json/write.h"

namespace tilecalc {
namespace {

using enum Operation;

/// Holds every signed and every unsigned integer of 64 bits.
__extension__ using Wide = __int128;

// In the order of the enum.
constexpr auto kSymbols =
    std::to_array<std::string_view>({"",  "",  "!", "||", "&&", "==", "!=",  "<=",  ">=",       "<",
                                     ">", "+", "-", "*",  "/",  "%",  "min", "max", "ceil_div", "align_up"});

/// A flag counts as 0 or 1, as it does in the code that reads a tiling.
std::optional<Wide> integer_of(const json::Value& value) {
  if (const auto* integer = value.get_if<int64_t>()) return *integer;
  if (const auto* integer = value.get_if<uint64_t>()) return *integer;
  if (const auto* flag = value.get_if<bool>()) return *flag ? 1 : 0;
  return std::nullopt;
}

/// A long double holds each integer of 64 bits exactly.
long double real_of(const json::Value& value) {
  if (const auto* real = value.get_if<double>()) return *real;
  if (const auto* real = value.get_if<float>()) return *real;
  const auto integer = integer_of(value);
  if (!integer) fail("{} is a text, and a number is needed", json::to_line(value));
  return static_cast<long double>(*integer);
}

/// A constant such as 0.1 stands for the nearest float32 beside a field of that type.
long double real_beside(const json::Value& value, const json::Value& other) {
  const auto* real = value.get_if<double>();
  return real != nullptr && other.is<float>() ? static_cast<float>(*real) : real_of(value);
}

std::partial_ordering order_of(const json::Value& left, const json::Value& right) {
  const auto* left_text = left.get_if<std::string>();
  const auto* right_text = right.get_if<std::string>();
  if (left_text != nullptr && right_text != nullptr) return *left_text <=> *right_text;
  return real_beside(left, right) <=> real_beside(right, left);
}

bool satisfies(Operation comparison, std::partial_ordering order) {
  switch (comparison) {
    case kEqual: return std::is_eq(order);
    case kNotEqual: return std::is_neq(order);
    case kLessOrEqual: return std::is_lteq(order);
    case kGreaterOrEqual: return std::is_gteq(order);
    case kLess: return std::is_lt(order);
    default: return std::is_gt(order);
  }
}

bool divides(Operation operation) {
  return operation == kDivide || operation == kRemainder || operation == kCeilDiv || operation == kAlignUp;
}

[[noreturn]] void fail_at(std::string_view cause, Operation operation, const json::Value& left,
                          const json::Value& right) {
  if (operation >= kMin) fail("{}({}, {}) {}", to_text(operation), json::to_line(left), json::to_line(right), cause);
  fail("{} {} {} {}", json::to_line(left), to_text(operation), json::to_line(right), cause);
}

Wide ceiling_quotient(Wide dividend, Wide divisor) {
  const Wide remainder = dividend % divisor;
  return (dividend / divisor) + (remainder != 0 && (remainder > 0) == (divisor > 0) ? 1 : 0);
}

/// Gives nothing if even a `Wide` overflows.
std::optional<Wide> on_integers(Operation operation, Wide left, Wide right) {
  Wide product = 0;
  switch (operation) {
    case kAdd: return left + right;
    case kSubtract: return left - right;
    case kMultiply: return __builtin_mul_overflow(left, right, &product) ? std::nullopt : std::optional(product);
    case kDivide: return left / right;
    case kRemainder: return left % right;
    case kMin: return std::min(left, right);
    case kMax: return std::max(left, right);
    case kCeilDiv: return ceiling_quotient(left, right);
    default: return ceiling_quotient(left, right) * right;
  }
}

double on_reals(Operation operation, double left, double right) {
  switch (operation) {
    case kAdd: return left + right;
    case kSubtract: return left - right;
    case kMultiply: return left * right;
    case kDivide: return left / right;
    case kRemainder: return std::fmod(left, right);
    case kMin: return std::isnan(right) ? right : std::min(left, right);
    case kMax: return std::isnan(right) ? right : std::max(left, right);
    case kCeilDiv: return std::ceil(left / right);
    default: return std::ceil(left / right) * right;
  }
}

json::Value apply_to_reals(Operation operation, const json::Value& left, const json::Value& right) {
  const auto first = static_cast<double>(real_of(left));
  const auto second = static_cast<double>(real_of(right));
  if (divides(operation) && second == 0) fail_at("divides by zero", operation, left, right);
  const double result = on_reals(operation, first, second);
  if (std::isinf(result) && std::isfinite(first) && std::isfinite(second)) fail_at("overflows", operation, left, right);
  return result;
}

}  // namespace

std::string_view to_text(Operation operation) { return kSymbols.at(static_cast<size_t>(operation)); }

Names function_names() { return {kSymbols.begin() + static_cast<size_t>(kMin), kSymbols.end()}; }

json::Value apply_operation(Operation operation, const json::Value& left, const json::Value& right) {
  const std::optional<Wide> first = integer_of(left);
  const std::optional<Wide> second = integer_of(right);
  if (is_comparison(operation)) {
    return satisfies(operation, first && second ? *first <=> *second : order_of(left, right));
  }
  if (!first || !second) return apply_to_reals(operation, left, right);
  if (divides(operation) && *second == 0) fail_at("divides by zero", operation, left, right);
  // Only an operand that is itself above the signed range, such as a tiling key, makes the result unsigned.
  const Wide most = std::max(*first, *second) > INT64_MAX ? Wide{UINT64_MAX} : Wide{INT64_MAX};
  const std::optional<Wide> result = on_integers(operation, *first, *second);
  if (!result || *result < INT64_MIN || *result > most) fail_at("overflows 64 bits", operation, left, right);
  return *result < 0 ? json::Value(static_cast<int64_t>(*result)) : json::Value(static_cast<uint64_t>(*result));
}

}  // namespace tilecalc
