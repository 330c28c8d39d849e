#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

namespace tilecalc::json {

/// An object's member. It is a template because clang needs it complete inside `Value`'s own functions.
template <class T>
struct Keyed {
  Keyed() = default;
  Keyed(std::string_view name, T content) : key(name), value(std::move(content)) {}

  std::string key;
  T value;
};

/// A half-open range of byte offsets in a text.
struct Span {
  uint32_t begin = 0;
  uint32_t end = 0;
};

class Value;
using Member = Keyed<Value>;
using Array = std::vector<Value>;
using Object = std::vector<Member>;  // in the order written

/// A long array that is kept as its text; see `long_array.h`. To the users of a `Value` it is an `Array`.
class LongArray;
using LongArrayPointer = std::shared_ptr<const LongArray>;
const Array& items_of(const LongArray& array);

/// The project's own JSON tree. It keeps line numbers for messages and float32 values for printing, and it confines
/// nlohmann/json, which is slow to compile, to `parse.cc`.
class Value {
 public:
  /// `uint64_t` holds only what `int64_t` cannot. Parsing never gives a `float`.
  using Content = std::variant<std::monostate, bool, int64_t, uint64_t, float, double, std::string, Array, Object,
                               LongArrayPointer>;

  // These are not inline, because they are slow to compile, and nearly every source would do that.
  Value();
  Value(const Value& other);
  Value(Value&& other) noexcept;
  Value& operator=(const Value& other);
  Value& operator=(Value&& other) noexcept;
  ~Value();

  template <class T>
    requires(!std::is_same_v<std::remove_cvref_t<T>, Value>)
  Value(T&& content) : content_(content_of(std::forward<T>(content))) {}

  template <class T>
  const T* get_if() const {
    if constexpr (std::is_same_v<T, Array>) {
      if (const auto* text = get_if<LongArrayPointer>()) return &items_of(**text);
    }
    return std::get_if<T>(&content_);
  }
  template <class T>
  T* get_if() {
    if constexpr (std::is_same_v<T, Array>) {
      if (const auto* text = get_if<LongArrayPointer>()) content_ = Array(items_of(**text));
    }
    return std::get_if<T>(&content_);
  }
  template <class T>
  bool is() const {
    return std::holds_alternative<T>(content_) ||
           (std::is_same_v<T, Array> && std::holds_alternative<LongArrayPointer>(content_));
  }
  bool is_null() const { return is<std::monostate>(); }
  const Content& content() const { return content_; }

  /// Returns the member `key`, or nullptr if this is not an object or has no such member.
  const Value* find(std::string_view key) const;
  Value* find(std::string_view key) { return const_cast<Value*>(std::as_const(*this).find(key)); }

  /// Follows a dotted path such as "outputs.y.shape.0". Returns nullptr if there is no value there. The last key may
  /// have dots of its own, as the axis in "point.tiling.baseM" has.
  const Value* find_path(std::string_view path) const;

  /// Appends a member, turning null into an object first.
  Value& add(std::string_view key, Value value);

  /// Returns the line of its file on which the value starts, counted from 1, or 0 if the value was not parsed.
  int64_t line() const { return line_; }
  void set_line(int64_t line) { line_ = line; }

  /// Returns the value's position in the text that it was parsed from.
  Span span() const { return span_; }
  void set_span(Span span) { span_ = span; }

 private:
  template <class T>
  static Content content_of(T&& given) {
    using Plain = std::remove_cvref_t<T>;
    if constexpr (std::is_integral_v<Plain> && !std::is_same_v<Plain, bool>) {
      if (std::in_range<int64_t>(given)) return static_cast<int64_t>(given);
      return static_cast<uint64_t>(given);
    } else if constexpr (std::is_same_v<Plain, std::string_view>) {
      return std::string(given);
    } else {
      return std::forward<T>(given);
    }
  }

  Content content_;
  int64_t line_ = 0;
  Span span_;
};

template <class T>
Value or_null(const std::optional<T>& value) {
  return value ? Value(*value) : Value();
}

template <class Items>
Array array_of(const Items& items) {
  return Array(items.begin(), items.end());
}

}  // namespace tilecalc::json
