#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "lib/base/json/value.h"

namespace tilecalc::json {

/// Converts a whole number, also one written as 8.0 or 1e3. Above 2^53 those forms lose digits, and are refused.
std::optional<int64_t> to_integer(const Value& value);

/// Converts a number, or one of the strings "nan", "inf" and "-inf".
std::optional<double> to_real(const Value& value);

/// Converts the same values as `to_real`, and rounds only once on the way to float32.
std::optional<float> to_float32(const Value& value);

/// A value inside a document that a user wrote. An accessor that meets the wrong type throws a `LineError`, which gives
/// the value's path in the document and the cause.
class Node {
 public:
  explicit Node(const Value& root) : root_(&root), value_(&root) {}

  const Value& value() const { return *value_; }

  /// Returns the node for `inner`, which may be anywhere in the same document.
  Node at(const Value& inner) const;

  /// A null member counts as absent.
  std::optional<Node> find(std::string_view key) const;

  /// Finds a null member too, so that a NaN or a blank that a program wrote as null is not taken for the default.
  std::optional<Node> find_even_null(std::string_view key) const;

  Node require(std::string_view key) const;

  const Object& object() const;
  const Array& array() const;
  const std::string& string() const;
  bool boolean() const;
  int64_t integer() const;
  double real() const;
  float float32() const;

  void allow_only(std::span<const std::string_view> keys, std::string_view kind = "key") const;

  /// Fails if an object at any depth has the same key twice.
  void require_unique_keys() const;

  [[noreturn]] void fail(std::string_view cause) const;
  [[noreturn]] void fail_expecting(std::string_view expected) const;

 private:
  template <class T>
  const T& get(std::string_view expected) const;

  const Value* root_;
  const Value* value_;
};

/// Calls `read` on each item of an array, and returns the results.
template <class Read>
auto read_items(const Node& list, Read read) {
  std::vector<std::remove_cvref_t<std::invoke_result_t<Read, Node>>> items;
  for (const Value& item : list.array()) items.push_back(std::invoke(read, list.at(item)));
  return items;
}

}  // namespace tilecalc::json
