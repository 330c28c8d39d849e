#include <optional>

#include "current_case.h"

namespace tilecalc_host {
namespace {

constexpr uint64_t kKeyBits = 64;

std::optional<uint64_t> CodeOf(const KeyParameter& parameter, uint64_t value) {
  if (!parameter.is_listed) return value;
  uint64_t before = 0;
  for (const auto& [low, high] : parameter.ranges) {
    if (low <= value && value <= high) return before + (value - low);
    before += high - low + 1;
  }
  return std::nullopt;
}

}  // namespace

KeyParameter::KeyParameter(const char* parameter_name, uint64_t width, bool names_type)
    : name(parameter_name), bits(width), is_type(names_type) {}

KeyParameter::KeyParameter(const char* parameter_name, uint64_t width, std::initializer_list<KeyValue> listing)
    : name(parameter_name), bits(width), is_listed(true) {
  if (listing.size() < 2) return;
  const uint64_t kind = listing.begin()->value;
  const KeyValue* next = listing.begin() + 1;
  if (kind != ASCENDC_TPL_UI_LIST) {
    for (uint64_t count = (next++)->value; count > 0 && listing.end() - next >= 2; --count, next += 2) {
      if (next[0].value <= next[1].value) ranges.emplace_back(next[0].value, next[1].value);
    }
  }
  for (; kind != ASCENDC_TPL_UI_RANGE && next != listing.end(); ++next) ranges.emplace_back(next->value, next->value);
}

KeyList::KeyList(const char* op, std::initializer_list<KeyParameter> parameters)
    : parameters_(parameters), number_(Registry::Get().key_lists.size() + 1) {
  Registry::Get().key_lists.push_back({op, parameters_});
}

uint64_t KeyList::Pack(const char* file, uint32_t line, std::initializer_list<KeyValue> values) const {
  Runtime& runtime = Runtime::Get();
  TilecalcTiling& tiling = runtime.call->tiling;
  tiling.key_list_number = 0;
  tiling.key_value_count = 0;
  uint64_t key = 0;
  uint64_t shift = 0;
  for (size_t index = 0; index < std::min(values.size(), parameters_.size()); ++index) {
    const KeyParameter& parameter = parameters_[index];
    const uint64_t value = values.begin()[index].value;
    const std::optional<uint64_t> code = CodeOf(parameter, value);
    if (!code) {
      LogLine{TILECALC_ERROR, file, line}("the key parameter %s is given %" PRIu64 ", which it does not list",
                                          parameter.name, value);
      return INVALID_TILING_KEY;
    }
    if (parameter.bits > kKeyBits - shift) {
      LogLine{TILECALC_ERROR, file, line}("with the parameter %s, the key needs more than 64 bits", parameter.name);
      return INVALID_TILING_KEY;
    }
    if (shift < kKeyBits) key |= *code << shift;
    shift += parameter.bits;
    if (index < std::size(tiling.key_values)) tiling.key_values[tiling.key_value_count++] = value;
  }
  tiling.key_list_number = number_;
  runtime.packed_key = key;
  return key;
}

}  // namespace tilecalc_host
