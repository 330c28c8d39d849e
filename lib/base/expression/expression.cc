#include "lib/base/expression/expression.h"

#include "lib/base/error.h"
#include "lib/base/json/node.h"
#include "lib/base/json/write.h"

namespace tilecalc {

using enum Operation;

std::vector<Expression::Use> Expression::uses() const {
  std::vector<Use> all;
  for (const Node& node : nodes_) {
    if (node.operation == kName) all.push_back({.name = node.left, .begin = node.begin, .end = node.end});
  }
  return all;
}

std::vector<std::string> Expression::texts_compared_with(size_t name) const {
  std::vector<std::string> texts;
  const auto add = [&](const Node& one, const Node& other) {
    const auto* text = other.constant.get_if<std::string>();
    if (one.operation == kName && one.left == name && text != nullptr) texts.push_back(*text);
  };
  for (const Node& node : nodes_) {
    if (node.operation != kEqual && node.operation != kNotEqual) continue;
    add(nodes_[node.left], nodes_[node.right]);
    add(nodes_[node.right], nodes_[node.left]);
  }
  return texts;
}

std::optional<bool> Expression::holds(const ValueOf& value_of) const {
  const json::Value value = evaluate(value_of);
  if (const auto* flag = value.get_if<bool>()) return *flag;
  if (value.is_null()) return std::nullopt;
  fail("its value is {}, which is neither true nor false; compare it with something", json::to_line(value));
}

json::Value Expression::value_at(size_t index, const ValueOf& value_of) const {
  const Node& node = nodes_[index];
  if (node.operation == kConstant) return node.constant;
  if (node.operation == kName) return name_value(node, value_of);
  if (node.operation == kNot) {
    const std::optional<bool> truth = truth_at(node.left, value_of);
    return truth ? json::Value(!*truth) : json::Value();
  }
  if (node.operation == kAnd || node.operation == kOr) {
    // One side can decide alone, even if the other needs an absent value.
    const bool deciding = node.operation == kOr;
    const std::optional<bool> left = truth_at(node.left, value_of);
    if (left == deciding) return deciding;
    const std::optional<bool> right = truth_at(node.right, value_of);
    if (right == deciding) return deciding;
    return left.has_value() && right.has_value() ? json::Value(!deciding) : json::Value();
  }
  const json::Value left = value_at(node.left, value_of);
  const json::Value right = value_at(node.right, value_of);
  return left.is_null() || right.is_null() ? json::Value() : apply_operation(node.operation, left, right);
}

json::Value Expression::name_value(const Node& node, const ValueOf& value_of) const {
  json::Value value = value_of(node.left);
  if (value.is<json::Array>()) fail("{0} is a list; name one item, as in {0}.0", names_[node.left]);
  if (value.is<json::Object>()) fail("{} is an object; name one of its keys", names_[node.left]);
  return value;
}

std::optional<bool> Expression::truth_at(size_t index, const ValueOf& value_of) const {
  const json::Value value = value_at(index, value_of);
  if (const auto* flag = value.get_if<bool>()) return *flag;
  if (value.is_null()) return std::nullopt;
  if (value.is<std::string>()) fail("{} is a text, which is neither true nor false", quoted(nodes_[index]));
  return json::to_real(value) != 0;
}

std::string Expression::sides_at(size_t index, const ValueOf& value_of) const {
  const Node& node = nodes_[index];
  const auto value_text = [&](size_t side) {
    const json::Value value = value_at(side, value_of);
    return value.is_null() ? "nothing" : json::to_line(value);
  };
  if (is_comparison(node.operation)) {
    return fmt::format("{} {} {}", value_text(node.left), to_text(node.operation), value_text(node.right));
  }
  if (node.operation == kNot) return fmt::format("!({})", sides_at(node.left, value_of));
  if (node.operation != kAnd && node.operation != kOr) return value_text(index);
  for (const size_t side : {node.left, node.right}) {
    if (truth_at(side, value_of) == (node.operation == kOr)) return sides_at(side, value_of);
  }
  return fmt::format("{} {} {}", sides_at(node.left, value_of), to_text(node.operation),
                     sides_at(node.right, value_of));
}

std::string Expression::quoted(const Node& node) const {
  return in_quotes(std::string_view(text_).substr(node.begin, node.end - node.begin));
}

}  // namespace tilecalc
