#pragma once

#include <cstdint>
#include <string_view>

#include "lib/base/json/value.h"
#include "lib/base/text.h"

// The arithmetic of an expression.
namespace tilecalc {

enum class Operation : uint8_t {
  kConstant,
  kName,
  kNot,
  kOr,
  kAnd,
  kEqual,
  kNotEqual,
  kLessOrEqual,
  kGreaterOrEqual,
  kLess,
  kGreater,
  kAdd,
  kSubtract,
  kMultiply,
  kDivide,
  kRemainder,
  kMin,
  kMax,
  kCeilDiv,
  kAlignUp,
};

constexpr bool is_comparison(Operation operation) {
  return Operation::kEqual <= operation && operation <= Operation::kGreater;
}

/// Gives "<=" or "ceil_div".
std::string_view to_text(Operation operation);

/// Returns the names of the operations from `kMin` on, in order.
Names function_names();

/// Applies a comparison, an arithmetic operator or a function to two values that are not null. An error gives the
/// cause.
json::Value apply_operation(Operation operation, const json::Value& left, const json::Value& right);

}  // namespace tilecalc
