#include "app/shell/current_case.h"

#include <algorithm>

#include "app/common/catalogue.h"
#include "lib/base/error.h"
#include "lib/base/numbers.h"
#include "lib/formats/cases/case_reader.h"
#include "lib/formats/cases/shorthand.h"

namespace tilecalc::app {
namespace {

bool is_dtype(std::string_view text) { return parse_dtype(text, Vocabulary::kAllOfCann).has_value(); }
bool is_format(std::string_view text) { return parse_format(text, Vocabulary::kAllOfCann).has_value(); }
bool is_strides(std::string_view text) { return text.starts_with("strides="); }
bool is_offset(std::string_view text) { return text.starts_with("offset="); }
bool is_data(std::string_view text) { return text.starts_with("data="); }

std::string merged_tensor(std::string_view old_word, std::string_view new_word) {
  if (new_word.starts_with('@') || old_word.starts_with('@')) return std::string(new_word);
  const Names old_parts = split(old_word, ":");
  Names parts = split(new_word, ":");
  // CANN's tools give a type by its number, but here a number is an extent.
  if ((is_dtype(parts.front()) && !parse_integer(parts.front())) || is_format(parts.front())) {
    parts.insert(parts.begin(), "");
  }
  const bool keeps_dims = parts.front().empty();
  if (keeps_dims) parts.front() = old_parts.front();
  const auto suffixes = Names(parts.begin() + 1, parts.end());
  // Any other suffix is a variable of a sweep, which may stand for either.
  const auto is_known = [](auto part) {
    return is_dtype(part) || is_format(part) || is_strides(part) || is_offset(part) || is_data(part);
  };
  if (!std::ranges::all_of(suffixes, is_known)) return join(parts, ":");
  std::vector kinds = {is_dtype, is_format};
  if (keeps_dims) kinds.insert(kinds.end(), {is_strides, is_offset, is_data});
  for (const auto is_kind : kinds) {
    const auto old = std::find_if(old_parts.begin() + 1, old_parts.end(), is_kind);
    if (old != old_parts.end() && std::ranges::none_of(suffixes, is_kind)) parts.push_back(*old);
  }
  return join(parts, ":");
}

bool is_list_of(const Operator& op, std::string_view name) {
  const auto is_it = [&](const TensorParameter& tensor) { return tensor.name == name && tensor.position; };
  return std::ranges::any_of(op.signature.inputs, is_it) || std::ranges::any_of(op.signature.outputs, is_it);
}

}  // namespace

bool is_tensor_of(const Operator& op, std::string_view name) {
  return index_of(op.signature.inputs, name) || index_of(op.signature.outputs, name);
}

Names changeable_names(const Operator& op) {
  Names names = argument_names(op.signature);
  std::ranges::copy(figure_names(), std::back_inserter(names));
  return names;
}

void CurrentCase::change(std::string_view word) {
  const size_t equals = word.find('=');
  if (equals == std::string_view::npos) fail("{}: expected NAME=VALUE, without spaces", in_quotes(word));
  const std::string_view name = word.substr(0, equals);
  const std::string_view value = word.substr(equals + 1);
  if (const size_t bracket = name.find('['); bracket != std::string_view::npos) {
    return change_extent(name.substr(0, bracket), without_brackets(name.substr(bracket)), value);
  }
  if (const Names known = changeable_names(*op_); std::ranges::count(known, name) == 0 && !op_->signature.is_open) {
    fail("{} has an {}", op_->name, unknown_name("input, attribute or figure", name, known));
  }
  if (!value.empty() && names_figure(name)) yield_core_counts_to(name);
  std::string* old = find(name);
  if (value.empty()) {
    std::erase_if(settings_, [&](const auto& setting) { return setting.first == name; });
  } else if (old == nullptr) {
    settings_.emplace_back(name, value);
  } else {
    *old = is_tensor_of(*op_, name) ? merged_tensor(*old, value) : value;
  }
}

void CurrentCase::change_all(std::span<const std::string> words) {
  Names lists;
  for (const std::string& word : words) {
    const std::string_view name = std::string_view(word).substr(0, word.find('='));
    const bool is_list = is_list_of(*op_, name) && name.size() < word.size();
    if (is_list && std::ranges::count(lists, name) > 0) {
      settings_.emplace_back(name, word.substr(name.size() + 1));
      continue;
    }
    if (is_list &&
        std::ranges::count(settings_, name, [](const auto& setting) { return std::string_view(setting.first); }) > 1) {
      change(fmt::format("{}=", name));
    }
    if (is_list) lists.push_back(name);
    change(word);
  }
}

// A plugin's attribute may have the name of a figure, such as `block_size`.
bool CurrentCase::names_figure(std::string_view name) const {
  return is_figure(name) && !is_tensor_of(*op_, name) && !index_of(op_->signature.attributes, name);
}

// `core_count` stands for the two counts, so the later word wins. The count that it does not name stays.
void CurrentCase::yield_core_counts_to(std::string_view name) {
  if (name == "core_count") {
    std::erase_if(settings_, [](const auto& setting) { return setting.first.ends_with("_cores"); });
  }
  if (!name.ends_with("_cores") || find("core_count") == nullptr) return;
  const Platform platform = read().platform;
  change("core_count=");
  change(fmt::format("cube_cores={}", platform.cube_cores));
  change(fmt::format("vector_cores={}", platform.vector_cores));
}

void CurrentCase::change_extent(std::string_view name, std::string_view axis, std::string_view extent) {
  std::string* word = is_tensor_of(*op_, name) || op_->signature.is_open ? find(name) : nullptr;
  if (word == nullptr || word->starts_with('@')) fail("the case gives no dims for a tensor {}", in_quotes(name));
  const size_t colon = std::min(word->find(':'), word->size());
  Names extents =
      split(without_brackets(std::string_view(*word).substr(0, colon)), word->find(',') < colon ? "," : "xX");
  if (extent.empty()) fail("the extent of {}[{}] is missing", name, printable(axis));
  const int64_t rank = std::ssize(extents);
  const int64_t index = parse_integer(axis).value_or(rank);
  if (index < -rank || index >= rank) fail("{} has the axes 0 to {}, and no axis {}", name, rank - 1, in_quotes(axis));
  extents[index < 0 ? index + rank : index] = extent;
  *word = join(extents, ",") + word->substr(colon);
}

std::vector<std::string> CurrentCase::arguments() const {
  std::vector<std::string> arguments = words(/*figures=*/false);
  for (const std::string& figure : words(/*figures=*/true)) arguments.insert(arguments.end(), {"--set", figure});
  return arguments;
}

std::vector<std::string> CurrentCase::platform_arguments() const {
  std::vector<std::string> words;
  for (const auto& [name, value] : settings_) {
    if (name == "platform" || names_figure(name)) words.push_back(fmt::format("{}={}", name, value));
  }
  return words;
}

Case CurrentCase::read() const {
  CaseOverrides overrides;
  for (const std::string& figure : words(/*figures=*/true)) {
    try {
      overrides.figures.set(figure);
    } catch (const Error& error) {
      fail("{}: {}", in_quotes(figure), error.what());
    }
  }
  const json::Value object = shorthand_to_json(words(/*figures=*/false), known_operators());
  return CaseReader(known_operators(), overrides).read(json::Node(object), {}, CaseForm::kShorthand);
}

std::vector<std::string> CurrentCase::words(bool figures) const {
  std::vector<std::string> words;
  if (!figures) words.emplace_back(op_->name);
  for (const auto& [name, value] : settings_) {
    if (names_figure(name) == figures) words.push_back(fmt::format("{}={}", name, value));
  }
  return words;
}

std::string* CurrentCase::find(std::string_view name) {
  const auto found =
      std::ranges::find(settings_, name, [](const auto& setting) { return std::string_view(setting.first); });
  return found == settings_.end() ? nullptr : &found->second;
}

}  // namespace tilecalc::app
