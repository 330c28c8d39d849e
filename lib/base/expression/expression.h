#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lib/base/expression/operations.h"
#include "lib/base/json/value.h"

namespace tilecalc {

/// A parsed expression, such as `block_dim <= min(N, vector_cores)`. Any thread may evaluate it.
class Expression {
 public:
  static constexpr size_t kMostLength = 4096;
  static constexpr size_t kMostDepth = 64;

  /// Gives the value of a name, by its position in `names`. Null stands for a value that is absent.
  using ValueOf = std::function<json::Value(size_t name)>;

  /// One place where the text has a name.
  struct Use {
    size_t name;
    size_t begin;
    size_t end;
  };

  /// Throws an error that gives the column and the cause.
  explicit Expression(std::string_view text);

  const std::string& text() const { return text_; }

  /// Returns each name once. A position in brackets has become a key, so `shape[0]` is `shape.0`.
  const std::vector<std::string>& names() const { return names_; }

  /// Returns the places in the order of the text.
  std::vector<Use> uses() const;

  /// Returns the quoted texts that stand across an `==` or a `!=` from this name.
  std::vector<std::string> texts_compared_with(size_t name) const;

  /// Gives null if the answer depends on an absent value. A division by zero, an overflow or a wrong type throws.
  json::Value evaluate(const ValueOf& value_of) const { return value_at(nodes_.size() - 1, value_of); }

  /// Evaluates a condition. Any other expression is an error.
  std::optional<bool> holds(const ValueOf& value_of) const;

  /// Writes the comparisons that decide a condition with the values of their sides, as in "96 <= 48".
  std::string sides_text(const ValueOf& value_of) const { return sides_at(nodes_.size() - 1, value_of); }

 private:
  class Parser;

  /// A node's operands come before it.
  struct Node {
    Operation operation = Operation::kConstant;
    size_t left = 0;  // of a name, its position in `names_`
    size_t right = 0;
    json::Value constant{};
    size_t begin = 0;  // in the text
    size_t end = 0;
  };

  json::Value value_at(size_t index, const ValueOf& value_of) const;
  json::Value name_value(const Node& node, const ValueOf& value_of) const;
  std::optional<bool> truth_at(size_t index, const ValueOf& value_of) const;
  std::string sides_at(size_t index, const ValueOf& value_of) const;
  std::string quoted(const Node& node) const;

  std::string text_;
  std::vector<std::string> names_;
  std::vector<Node> nodes_;
};

}  // namespace tilecalc
