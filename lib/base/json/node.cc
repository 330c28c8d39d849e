#include "lib/base/json/node.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "lib/base/json/parse.h"
#include "lib/base/json/write.h"
#include "lib/base/text.h"

namespace tilecalc::json {
namespace {

/// Finds the path from `from` down to `target`, such as ".inputs.x.shape[1]". Only an error pays for this search.
std::optional<std::string> path_to(const Value& from, const Value& target) {
  if (&from == &target) return "";
  // A long array is not expanded for an error that lies outside it.
  const bool is_inside = from.span().begin < target.span().begin && target.span().end < from.span().end;
  if (from.is<LongArrayPointer>() && !is_inside) return std::nullopt;
  if (const auto* object = from.get_if<Object>()) {
    for (const Member& member : *object) {
      constexpr size_t kLongestKey = 40;
      if (const auto rest = path_to(member.value, target)) {
        return fmt::format(".{}{}", printable(member.key.substr(0, kLongestKey)), *rest);
      }
    }
  } else if (const auto* array = from.get_if<Array>()) {
    for (size_t index = 0; index < array->size(); ++index) {
      if (const auto rest = path_to((*array)[index], target)) return fmt::format("[{}]{}", index, *rest);
    }
  }
  return std::nullopt;
}

std::string describe(const Value& value) {
  if (value.is<Object>()) return "an object";
  if (value.is<Array>()) return "an array";
  if (const auto* text = value.get_if<std::string>()) return "the string " + in_quotes(*text);
  return to_line(value);
}

}  // namespace

std::optional<int64_t> to_integer(const Value& value) {
  if (const auto* integer = value.get_if<int64_t>()) return *integer;
  const auto* real = value.get_if<double>();
  if (real == nullptr || *real != std::floor(*real) || std::abs(*real) > 0x1p53) return std::nullopt;
  return static_cast<int64_t>(*real);
}

std::optional<double> to_real(const Value& value) {
  if (const auto* real = value.get_if<double>()) return *real;
  if (const auto* real = value.get_if<float>()) return *real;
  if (const auto* integer = value.get_if<int64_t>()) return static_cast<double>(*integer);
  if (const auto* integer = value.get_if<uint64_t>()) return static_cast<double>(*integer);
  if (const auto* text = value.get_if<std::string>()) {
    const std::string lower = lower_case(*text);
    if (lower == "nan") return std::numeric_limits<double>::quiet_NaN();
    if (lower == "inf" || lower == "+inf" || lower == "infinity") return std::numeric_limits<double>::infinity();
    if (lower == "-inf" || lower == "-infinity") return -std::numeric_limits<double>::infinity();
  }
  return std::nullopt;
}

std::optional<float> to_float32(const Value& value) {
  if (const auto* integer = value.get_if<int64_t>()) return static_cast<float>(*integer);
  if (const auto* integer = value.get_if<uint64_t>()) return static_cast<float>(*integer);
  if (const auto real = to_real(value)) return static_cast<float>(*real);
  return std::nullopt;
}

Node Node::at(const Value& inner) const {
  Node node = *this;
  node.value_ = &inner;
  return node;
}

template <class T>
const T& Node::get(std::string_view expected) const {
  const auto* content = value_->get_if<T>();
  if (content == nullptr) fail_expecting(expected);
  return *content;
}

const Object& Node::object() const { return get<Object>("an object"); }
const Array& Node::array() const { return get<Array>("an array"); }
const std::string& Node::string() const { return get<std::string>("a string"); }
bool Node::boolean() const { return get<bool>("true or false"); }

std::optional<Node> Node::find(std::string_view key) const {
  const auto member = find_even_null(key);
  return member && member->value().is_null() ? std::nullopt : member;
}

std::optional<Node> Node::find_even_null(std::string_view key) const {
  const auto member = std::ranges::find(object(), key, &Member::key);
  if (member == object().end()) return std::nullopt;
  return at(member->value);
}

Node Node::require(std::string_view key) const {
  const auto member = find(key);
  if (!member) fail(fmt::format("the key '{}' is missing", key));
  return *member;
}

int64_t Node::integer() const {
  if (const auto integer = to_integer(*value_)) return *integer;
  const bool is_large = !value_->is<std::string>() && std::abs(to_real(*value_).value_or(0)) > 0x1p53;
  fail_expecting(is_large ? "an integer that fits 64 bits, written in digits" : "an integer");
}

double Node::real() const {
  if (const auto real = to_real(*value_)) return *real;
  fail_expecting("a number");
}

float Node::float32() const {
  if (const auto real = to_float32(*value_)) return *real;
  fail_expecting("a number");
}

void Node::allow_only(std::span<const std::string_view> keys, std::string_view kind) const {
  for (const Member& member : object()) {
    if (std::ranges::find(keys, member.key) == keys.end()) at(member.value).fail(unknown_name(kind, member.key, keys));
  }
}

void Node::require_unique_keys() const {
  if (value_->is<LongArrayPointer>()) return;
  if (const auto* items = value_->get_if<Array>()) {
    for (const Value& item : *items) at(item).require_unique_keys();
  } else if (const auto* members = value_->get_if<Object>()) {
    for (const Member& member : *members) at(member.value).require_unique_keys();
    constexpr size_t kFewMembers = 8;
    const auto is_first = [&](const Member& member) { return value_->find(member.key) == &member.value; };
    if (members->size() <= kFewMembers && std::ranges::all_of(*members, is_first)) return;
    std::vector<const Member*> sorted;
    sorted.reserve(members->size());
    for (const Member& member : *members) sorted.push_back(&member);
    std::ranges::sort(sorted, {}, &Member::key);
    const auto twice = std::ranges::adjacent_find(sorted, {}, &Member::key);
    if (twice != sorted.end()) at(std::max(twice[0], twice[1])->value).fail("the key is given twice");
  }
}

void Node::fail(std::string_view cause) const {
  const std::string path = path_to(*root_, *value_).value_or("");
  std::string_view shown = path;
  drop_prefix(shown, ".");
  throw LineError(value_->line(), shown.empty() ? std::string(cause) : fmt::format("{}: {}", shown, cause));
}

void Node::fail_expecting(std::string_view expected) const {
  fail(fmt::format("expected {}, found {}", expected, describe(*value_)));
}

}  // namespace tilecalc::json
