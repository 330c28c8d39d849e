#include "lib/plugin/client/structs.h"

#include <algorithm>

#include "lib/base/json/parse.h"
#include "lib/base/numbers.h"
#include "lib/formats/results/result_keys.h"

namespace tilecalc::plugin {
namespace {

constexpr uint64_t kKeyBits = 64;

/// Returns true if the label is `Op`, or `Op_7` with any key.
bool is_label_of(std::string_view label, std::string_view op) {
  return drop_prefix(label, op) && (label.empty() || (drop_prefix(label, "_") && parse_unsigned(label)));
}

/// Returns the value at position `code` in the parameter's ranges, or nullopt if the code is beyond them.
std::optional<uint64_t> value_of(const KeyParameter& parameter, uint64_t code) {
  if (!parameter.ranges) return code;
  for (const auto& [low, high] : *parameter.ranges) {
    if (code <= high - low) return low + code;
    code -= high - low + 1;
  }
  return std::nullopt;
}

}  // namespace

Structs::Structs(const Description& description) : description_(description) {
  static const StructLayout raw{.size = 0, .fields = {}, .is_raw = true};
  structs_.push_back(
      {.strategy = &strategies_.emplace_back(Strategy{"raw", "data whose struct is not known"}), .layout = &raw});
  for (const StructDescription& listed : description.structs) {
    if (listed.layout.is_raw) {
      structs_.push_back(structs_.front());
      continue;
    }
    if (!index_of(strategies_, listed.name)) {
      strategies_.push_back(
          {listed.name, summaries_.emplace_back(fmt::format("a struct of {}", count_of(listed.layout.size, "byte")))});
    }
    structs_.push_back(
        {.strategy = &*std::ranges::find(strategies_, listed.name, &Strategy::name), .layout = &listed.layout});
  }
}

TilingStruct Structs::numbered(uint64_t number) const { return structs_[number < structs_.size() ? number : 0]; }

std::optional<TilingStruct> Structs::labelled(std::string_view text) const {
  const auto label = std::ranges::find(description_.labels, text, &Label::text);
  return label != description_.labels.end() ? std::optional(numbered(label->struct_index + 1)) : std::nullopt;
}

std::optional<TilingStruct> Structs::registered_for(std::string_view op, uint64_t key) const {
  const auto of_key = labelled(fmt::format("{}_{}", op, key));
  return of_key ? of_key : labelled(op);
}

TilingStruct Structs::of_data(std::string_view op, uint64_t key, uint64_t number,
                              std::span<const std::byte> data) const {
  const TilingStruct named = numbered(number);
  if (named.layout->is_raw || named.layout->size >= data.size() || description_.structs[number - 1].is_plain) {
    return named;
  }
  const auto registered = registered_for(op, key);
  if (registered && registered->layout->size == data.size()) return *registered;
  // The operator's own struct may have a table after it, and any struct may have padding.
  const auto is_own = [&](const Label& label) {
    return label.struct_index == number - 1 && is_label_of(label.text, op);
  };
  const auto is_zero = [](std::byte each) { return each == std::byte{}; };
  const bool is_whole = std::ranges::any_of(description_.labels, is_own) ||
                        std::ranges::all_of(data.subspan(named.layout->size), is_zero);
  return is_whole ? named : structs_.front();
}

std::vector<TilingStruct> Structs::candidates_for(std::string_view op) const {
  std::vector<TilingStruct> candidates;
  const auto add = [&](size_t index) {
    const TilingStruct found = numbered(index + 1);
    if (!found.layout->is_raw && std::ranges::count(candidates, found.strategy, &TilingStruct::strategy) == 0) {
      candidates.push_back(found);
    }
  };
  for (const Label& label : description_.labels) {
    if (is_label_of(label.text, op)) add(label.struct_index);
  }
  // A plain struct is never registered. An unregistered class of the macros is likely to be nested, so it comes last.
  for (const size_t count : {description_.own_structs, description_.structs.size()}) {
    for (const bool is_plain : {true, false}) {
      for (size_t index = 0; index < count; ++index) {
        if (description_.structs[index].is_plain == is_plain) add(index);
      }
      if (!candidates.empty()) return candidates;
    }
  }
  return candidates;
}

std::vector<const Strategy*> Structs::strategies_of(std::string_view op) const {
  std::vector<const Strategy*> strategies;
  for (const TilingStruct& candidate : candidates_for(op)) strategies.push_back(candidate.strategy);
  if (strategies.empty()) strategies.push_back(structs_.front().strategy);
  return strategies;
}

std::optional<TilingStruct> Structs::find(std::string_view op, std::optional<uint64_t> key,
                                          std::optional<size_t> size) const {
  if (auto registered = key ? registered_for(op, *key) : std::nullopt) return registered;
  std::vector<TilingStruct> candidates = candidates_for(op);
  if (candidates.empty()) return structs_.front();
  if (size && candidates.size() > 1) {
    std::erase_if(candidates, [&](const TilingStruct& each) { return each.layout->size != size; });
  }
  return candidates.size() == 1 ? std::optional(candidates.front()) : std::nullopt;
}

std::vector<TemplateArgument> Structs::name_values(uint64_t list_number, std::span<const uint64_t> values) const {
  std::vector<TemplateArgument> arguments;
  if (list_number == 0 || list_number > description_.key_lists.size()) return arguments;
  const auto& parameters = description_.key_lists[list_number - 1].parameters;
  for (size_t index = 0; index < std::min(values.size(), parameters.size()); ++index) {
    arguments.push_back({.name = parameters[index].name, .value = static_cast<int64_t>(values[index])});
  }
  return arguments;
}

std::vector<const StructDescription*> Structs::registered_classes(std::string_view op, uint64_t key) const {
  std::vector<const StructDescription*> classes;
  const auto add = [&](const auto& is_wanted) {
    for (const Label& label : description_.labels) {
      const StructDescription* listed = &description_.structs[label.struct_index];
      if (is_wanted(label.text) && !listed->is_plain && std::ranges::count(classes, listed) == 0) {
        classes.push_back(listed);
      }
    }
  };
  add([&](std::string_view text) { return text == fmt::format("{}_{}", op, key); });
  add([&](std::string_view text) { return text == op; });
  add([&](std::string_view text) { return is_label_of(text, op); });
  return classes;
}

const std::vector<KeyParameter>* Structs::key_parameters(std::string_view op) const {
  // Each source that includes a list declares it again, and the name in the list need not be the operator's.
  const auto& lists = description_.key_lists;
  const bool takes_any = description_.operators.size() == 1 && std::ranges::count(lists, op, &KeyList::op) == 0;
  const std::vector<KeyParameter>* parameters = nullptr;
  for (const KeyList& list : lists) {
    if (list.op != op && !takes_any) continue;
    if (parameters != nullptr && *parameters != list.parameters) return nullptr;
    parameters = &list.parameters;
  }
  return parameters;
}

std::vector<TemplateArgument> Structs::unpack(std::string_view op, uint64_t key) const {
  const std::vector<KeyParameter>* parameters = key_parameters(op);
  std::vector<TemplateArgument> arguments;
  if (parameters == nullptr) return arguments;
  for (const KeyParameter& parameter : *parameters) {
    const uint64_t rest = parameter.bits < kKeyBits ? key >> parameter.bits : 0;
    const uint64_t code = parameter.bits < kKeyBits ? key - (rest << parameter.bits) : key;
    const auto value = value_of(parameter, code);
    arguments.push_back({.name = parameter.name,
                         .value = static_cast<int64_t>(value.value_or(code)),
                         .meaning = value ? "" : "a position beyond the list"});
    key = rest;
  }
  return arguments;
}

std::vector<json::Value> Structs::result_keys() const {
  std::vector<json::Value> specimens = {json::parse(R"({"explain": {"log": [], "key": {}}})")};
  for (const TilingStruct& each : structs_) specimens.push_back(tiling_data_specimen(*each.layout));
  for (const KeyList& list : description_.key_lists) specimens.push_back(key_specimen(names_of(list.parameters)));
  return specimens;
}

}  // namespace tilecalc::plugin
