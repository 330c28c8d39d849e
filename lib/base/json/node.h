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

/// A whole number, also when written as 8.0 or 1e3. Beyond 2^53 that form has lost digits, and does not count.
std::optional<int64_t> to_integer(const Value& value);

/// A number, or one of the strings "nan", "inf" and "-inf".
std::optional<double> to_real(const Value& value);

/// As `to_real`, rounded once to float32.
std::optional<float> to_float32(const Value& value);

/// A value inside a document that a user wrote. Each accessor gives what it promises, or throws a `LineError` with the
/// key's path and the cause.
class Node {
 public:
  explicit Node(const Value& root) : root_(&root), value_(&root) {}

  const Value& value() const { return *value_; }

  /// `inner` is anywhere in the same document.
  Node at(const Value& inner) const;

  /// A null member counts as absent.
  std::optional<Node> find(std::string_view key) const;

  /// For a number that has a default. A null there is a NaN or a blank that some program wrote, not a wish for it.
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

  /// At any depth.
  void require_unique_keys() const;

  [[noreturn]] void fail(std::string_view cause) const;
  [[noreturn]] void fail_expecting(std::string_view expected) const;

 private:
  template <class T>
  const T& get(std::string_view expected) const;

  const Value* root_;
  const Value* value_;
};

/// What `read` makes of each item of an array.
template <class Read>
auto read_items(const Node& list, Read read) {
  std::vector<std::remove_cvref_t<std::invoke_result_t<Read, Node>>> items;
  for (const Value& item : list.array()) items.push_back(std::invoke(read, list.at(item)));
  return items;
}

}  // namespace tilecalc::json
