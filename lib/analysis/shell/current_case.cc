#include "lib/analysis/shell/current_case.h"

#include <algorithm>

#include "lib/base/numbers.h"
#include "lib/formats/cases/case_reader.h"
#include "lib/formats/cases/shorthand.h"

namespace tilecalc {
namespace {

bool is_dtype(std::string_view text) { return parse_dtype(text, Vocabulary::kAllOfCann).has_value(); }
bool is_format(std::string_view text) { return parse_format(text, Vocabulary::kAllOfCann).has_value(); }
bool is_strides(std::string_view text) { return text.starts_with("strides="); }
bool is_offset(std::string_view text) { return text.starts_with("offset="); }
bool is_data(std::string_view text) { return text.starts_with("data="); }

/// Fills in what a tensor's new value leaves out: "8x16:fp16" changed by "fp32" is "8x16:fp32", and by "4" "4:fp16".
std::string merged_tensor(std::string_view old_text, std::string_view new_text) {
  if (new_text.starts_with('@') || old_text.starts_with('@')) return std::string(new_text);
  const Names old_pieces = split(old_text, ":");
  Names pieces = split(new_text, ":");
  // CANN's tools give a type by its number, but here a number is an extent.
  if ((is_dtype(pieces.front()) && !parse_integer(pieces.front())) || is_format(pieces.front())) {
    pieces.insert(pieces.begin(), "");
  }
  const bool keeps_dims = pieces.front().empty();
  if (keeps_dims) pieces.front() = old_pieces.front();
  const auto suffixes = Names(pieces.begin() + 1, pieces.end());
  // An unknown suffix is a sweep's variable. It may stand for a type or a format, so neither old one is kept.
  const auto is_known = [](auto piece) {
    return is_dtype(piece) || is_format(piece) || is_strides(piece) || is_offset(piece) || is_data(piece);
  };
  if (!std::ranges::all_of(suffixes, is_known)) return join(pieces, ":");
  std::vector kinds = {is_dtype, is_format};
  if (keeps_dims) kinds.insert(kinds.end(), {is_strides, is_offset, is_data});
  for (const auto is_kind : kinds) {
    const auto old = std::find_if(old_pieces.begin() + 1, old_pieces.end(), is_kind);
    if (old != old_pieces.end() && std::ranges::none_of(suffixes, is_kind)) pieces.push_back(*old);
  }
  return join(pieces, ":");
}

bool is_list_of(const Operator& op, std::string_view name) {
  const auto is_it = [&](const TensorParameter& tensor) { return tensor.name == name && tensor.position; };
  return std::ranges::any_of(op.signature.inputs, is_it) || std::ranges::any_of(op.signature.outputs, is_it);
}

Names changeable_names(const Operator& op) {
  Names names = argument_names(op.signature);
  std::ranges::copy(figure_names(), std::back_inserter(names));
  return names;
}

}  // namespace

bool is_tensor_of(const Operator& op, std::string_view name) {
  return index_of(op.signature.inputs, name) || index_of(op.signature.outputs, name);
}

const Operator& CurrentCase::op() const {
  const Operator* found = operators_->find(op_name_);
  if (found == nullptr) fail("the operator {} is no longer there; type another case", printable(op_name_));
  return *found;
}

void CurrentCase::change(std::string_view argument) {
  const size_t equals = argument.find('=');
  if (equals == std::string_view::npos) fail("{}: expected NAME=VALUE, without spaces", in_quotes(argument));
  const std::string_view name = argument.substr(0, equals);
  const std::string_view value = argument.substr(equals + 1);
  const bool is_edit = name.starts_with(kEditPrefix);
  if (const size_t bracket = name.find('['); bracket != std::string_view::npos && !is_edit) {
    return change_extent(name.substr(0, bracket), without_brackets(name.substr(bracket)), value);
  }
  if (const Names known = changeable_names(op());
      std::ranges::count(known, name) == 0 && !is_edit && !op().signature.is_open) {
    fail("{} has an {}", op().name, unknown_name("input, attribute or figure", name, known));
  }
  if (!value.empty() && names_figure(name)) drop_rival_core_counts(name);
  std::string* old = find(name);
  if (value.empty()) {
    std::erase_if(settings_, [&](const auto& setting) { return setting.first == name; });
  } else if (old == nullptr) {
    settings_.emplace_back(name, value);
  } else {
    *old = is_tensor_of(op(), name) ? merged_tensor(*old, value) : value;
  }
}

void CurrentCase::change_all(std::span<const std::string> arguments) {
  Names lists;
  for (const std::string& argument : arguments) {
    const std::string_view name = std::string_view(argument).substr(0, argument.find('='));
    const bool is_list = is_list_of(op(), name) && name.size() < argument.size();
    if (is_list && std::ranges::count(lists, name) > 0) {
      settings_.emplace_back(name, argument.substr(name.size() + 1));
      continue;
    }
    if (is_list && std::ranges::count(settings_, name, &Setting::first) > 1) change(fmt::format("{}=", name));
    if (is_list) lists.push_back(name);
    change(argument);
  }
}

// An operator's attribute may have the name of a platform figure, such as `block_size`. The attribute then wins.
bool CurrentCase::names_figure(std::string_view name) const {
  return is_figure(name) && !is_tensor_of(op(), name) && !index_of(op().signature.attributes, name);
}

// `core_count` sets both `cube_cores` and `vector_cores`. Setting one of those two later keeps the other's value.
void CurrentCase::drop_rival_core_counts(std::string_view name) {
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
  std::string* argument = is_tensor_of(op(), name) || op().signature.is_open ? find(name) : nullptr;
  if (argument == nullptr || argument->starts_with('@')) {
    fail("the case gives no dims for a tensor {}", in_quotes(name));
  }
  const size_t colon = std::min(argument->find(':'), argument->size());
  Names extents =
      split(without_brackets(std::string_view(*argument).substr(0, colon)), argument->find(',') < colon ? "," : "xX");
  if (extent.empty()) fail("the extent of {}[{}] is missing", name, printable(axis));
  const int64_t rank = std::ssize(extents);
  const int64_t index = parse_integer(axis).value_or(rank);
  if (index < -rank || index >= rank) fail("{} has the axes 0 to {}, and no axis {}", name, rank - 1, in_quotes(axis));
  extents[index < 0 ? index + rank : index] = extent;
  *argument = join(extents, ",") + argument->substr(colon);
}

std::vector<std::string> CurrentCase::command_arguments() const {
  std::vector<std::string> arguments = assignments(/*figures=*/false);
  for (const std::string& figure : assignments(/*figures=*/true)) arguments.insert(arguments.end(), {"--set", figure});
  return arguments;
}

std::vector<std::string> CurrentCase::platform_arguments() const {
  std::vector<std::string> arguments;
  for (const auto& [name, value] : settings_) {
    if (name == "platform" || names_figure(name)) arguments.push_back(fmt::format("{}={}", name, value));
  }
  return arguments;
}

Case CurrentCase::read() const {
  CaseOverrides overrides;
  for (const std::string& figure : assignments(/*figures=*/true)) {
    try {
      overrides.figures.set(figure);
    } catch (const Error& error) {
      fail("{}: {}", in_quotes(figure), error.what());
    }
  }
  const json::Value object = shorthand_to_json(assignments(/*figures=*/false), *operators_);
  return CaseReader(*operators_, overrides).read(json::Node(object), {}, CaseForm::kShorthand);
}

std::vector<std::string> CurrentCase::assignments(bool figures) const {
  std::vector<std::string> arguments;
  if (!figures) arguments.emplace_back(op().name);
  for (const auto& [name, value] : settings_) {
    if (names_figure(name) == figures) arguments.push_back(fmt::format("{}={}", name, value));
  }
  return arguments;
}

std::string* CurrentCase::find(std::string_view name) {
  const auto found = std::ranges::find(settings_, name, &Setting::first);
  return found == settings_.end() ? nullptr : &found->second;
}

}  // namespace tilecalc
