#include "lib/base/json/value.h"

#include <algorithm>

#include "lib/base/numbers.h"
#include "lib/base/text.h"

namespace tilecalc::json {

Value::Value() = default;
Value::Value(const Value& other) = default;
Value::Value(Value&& other) noexcept = default;
Value& Value::operator=(const Value& other) = default;
Value& Value::operator=(Value&& other) noexcept = default;
Value::~Value() = default;

const Value* Value::find(std::string_view key) const {
  const auto* object = get_if<Object>();
  if (object == nullptr) return nullptr;
  const auto member = std::ranges::find(*object, key, &Member::key);
  return member == object->end() ? nullptr : &member->value;
}

const Value* Value::find_path(std::string_view path) const {
  const Value* value = this;
  for (const std::string_view step : split(path, ".")) {
    if (const auto* array = value->get_if<Array>()) {
      const int64_t index = parse_integer(step).value_or(-1);
      value = index >= 0 && index < std::ssize(*array) ? &(*array)[index] : nullptr;
    } else {
      const Value* const inner = value->find(step);
      if (inner == nullptr) return value->find(path.substr(step.data() - path.data()));
      value = inner;
    }
    if (value == nullptr) break;
  }
  return value;
}

Value& Value::add(std::string_view key, Value value) {
  if (is_null()) content_ = Object();
  auto& object = std::get<Object>(content_);
  constexpr size_t kUsualMembers = 12;
  if (object.empty()) object.reserve(kUsualMembers);
  return object.emplace_back(key, std::move(value)).value;
}

}  // namespace tilecalc::json
