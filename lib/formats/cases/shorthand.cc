#include "lib/formats/cases/shorthand.h"

#include <algorithm>
#include <cstdlib>

#include "lib/base/numbers.h"
#include "lib/formats/cases/call_settings.h"
#include "lib/formats/cases/edits.h"
#include "lib/formats/cases/extent_formula.h"
#include "lib/formats/cases/tensor_lists.h"
#include "lib/formats/cases/tensor_reader.h"
#include "lib/formats/platforms/profile.h"

namespace tilecalc {
namespace {

int64_t read_integer(std::string_view text, std::string_view noun) {
  const auto value = parse_integer(trim(text));
  if (!value) fail("the {} {} is not an integer that fits 64 bits", noun, in_quotes(text));
  return *value;
}

/// Returns the length of the longest name that `text` starts with, which may have an x in it, or else 1.
size_t name_length(std::string_view text, Variables variables) {
  size_t length = text.starts_with("max(") ? std::string_view("max").size() : 1;
  for (const Variable& variable : variables) {
    const size_t end = variable.name.size();
    if (text.starts_with(variable.name) && (end == text.size() || text.find_first_of("xX,+-*/% ", end) == end)) {
      length = std::max(length, end);
    }
  }
  return length;
}

/// Returns the length of a list's first item. An x separates items, unless it is inside a name or inside parentheses.
size_t item_length(std::string_view list, Variables variables) {
  int64_t depth = 0;
  bool starts_name = true;
  for (size_t at = 0; at < list.size();) {
    const char letter = list[at];
    const bool is_variable =
        starts_name && index_of(variables, list.substr(at, name_length(list.substr(at), variables)));
    if (depth <= 0 && !is_variable && (letter == 'x' || letter == 'X' || letter == ',')) return at;
    depth += (letter == '(' ? 1 : 0) - (letter == ')' ? 1 : 0);
    at += starts_name ? name_length(list.substr(at), variables) : 1;
    starts_name = std::string_view("+-*/%( ").find(letter) != std::string_view::npos;
  }
  return list.size();
}

/// The first parenthesis of "(a+1)*2,(b+1)" does not enclose the list.
std::string_view without_list_brackets(std::string_view text) {
  int64_t depth = 0;
  for (size_t at = 0; text.starts_with('(') && at + 1 < text.size(); ++at) {
    depth += (text[at] == '(' ? 1 : 0) - (text[at] == ')' ? 1 : 0);
    if (depth == 0) return text;
  }
  return without_brackets(text);
}

/// Only an extent may be a formula. That stays in the JSON as a string, as a variable does.
json::Array read_integer_list(std::string_view text, std::string_view noun, Variables variables) {
  text = without_list_brackets(text);
  json::Array integers;
  if (text.empty()) return integers;
  if (text.ends_with(',')) text.remove_suffix(1);  // as in Python's (8,)
  while (true) {
    const size_t length = item_length(text, variables);
    const std::string_view item = trim(text.substr(0, length));
    const bool stays = index_of(variables, item) || (noun == "extent" && ExtentFormula::is_formula(item));
    if (!variables.empty() && !stays && !parse_integer(item)) {
      fail("the {} {} is not an integer, and no --vary names it", noun, in_quotes(item));
    }
    integers.push_back(stays ? json::Value(item) : read_integer(text.substr(0, length), noun));
    if (length == text.size()) return integers;
    text.remove_prefix(length + 1);
  }
}

/// People also write 8*1024 for a shape of two extents.
void refuse_doubtful_shape(std::string_view text) {
  if (text.find_first_not_of("0123456789*/- ") != std::string_view::npos || !ExtentFormula::is_formula(text)) return;
  fail("{} may be one extent or several; write several as 8x1024, and one as (8*1024)", in_quotes(text));
}

json::Array read_bounds(std::string_view text) {
  json::Array bounds;
  for (const std::string_view item : split(without_brackets(text), ",")) {
    const std::optional<double> bound = parse_real(item);
    if (!bound) fail("the bound {} is not a number; write range=LOW,HIGH", in_quotes(item));
    bounds.emplace_back(*bound);
  }
  return bounds;
}

Error unknown_suffix(std::string_view suffix, Vocabulary vocabulary) {
  Names known = dtype_names(vocabulary);
  std::ranges::copy(format_names(vocabulary), std::back_inserter(known));
  return Error{unknown_name("type or format", suffix, known)};
}

/// Converts a tensor's `:SUFFIX` to a JSON member. Returns nullopt if the text is not a known suffix.
std::optional<json::Member> read_suffix(std::string_view suffix, Vocabulary vocabulary, Variables variables) {
  const auto variable = index_of(variables, suffix);
  const std::string_view value = variable ? variables[*variable].first_value : suffix;
  if (parse_dtype(value, vocabulary)) return json::Member{"dtype", suffix};
  if (parse_format(value, vocabulary)) return json::Member{"format", suffix};
  if (variable) fail("--vary {}: {}", suffix, unknown_suffix(value, vocabulary).what());
  if (drop_prefix(suffix, "strides=")) return json::Member{"strides", read_integer_list(suffix, "stride", variables)};
  if (drop_prefix(suffix, "offset=")) return json::Member{"offset", read_integer(suffix, "offset")};
  if (drop_prefix(suffix, "data=")) return json::Member{"data", read_integer_list(suffix, "value", variables)};
  if (drop_prefix(suffix, "range=")) return json::Member{"range", read_bounds(suffix)};
  return std::nullopt;
}

/// Finds the colon that starts the last `:SUFFIX`. The colons of "ge::" belong to a name.
size_t last_suffix(std::string_view text) {
  const size_t colon = text.rfind(':');
  if (colon == std::string_view::npos || !text.substr(0, colon).ends_with(":ge:")) return colon;
  return colon - std::string_view(":ge:").size();
}

json::Value read_tensor_argument(std::string_view text, Vocabulary vocabulary, Variables variables) {
  const bool is_file = drop_prefix(text, "@");
  json::Value tensor;
  for (size_t colon = last_suffix(text); colon != std::string_view::npos; colon = last_suffix(text)) {
    const std::string_view suffix = text.substr(colon + 1);
    const auto member = read_suffix(suffix, vocabulary, variables);
    if (!member) {
      if (is_file && suffix.find_first_of("./") != std::string_view::npos) break;  // a colon in the path
      if (suffix.find('=') != std::string_view::npos) {
        fail("{} is none of strides=LIST, offset=N, data=LIST and range=LOW,HIGH", in_quotes(suffix));
      }
      throw unknown_suffix(suffix, vocabulary);
    }
    if (tensor.find(member->key) != nullptr) fail("the {} is given twice", member->key);
    tensor.add(member->key, member->value);
    text = text.substr(0, colon);
  }
  if (is_file) {
    tensor.add("file", text);
  } else {
    if (text.empty()) fail("the shape is missing; write it as 8x1024, or as [] for a scalar");
    refuse_doubtful_shape(text);
    tensor.add("shape", read_integer_list(text, "extent", variables));
  }
  return tensor;
}

json::Value read_flag(std::string_view text) {
  const std::string lower = lower_case(trim(text));
  if (lower == "true" || lower == "1") return true;
  if (lower == "false" || lower == "0") return false;
  return text;
}

/// Parses `[[1,2],[3]]`, whose outer brackets are optional. `[1x2][3]` suits a sweep, where commas separate values.
json::Array read_integer_lists(std::string_view text) {
  text = trim(text);
  if (text.starts_with('[') && trim(text.substr(1)).starts_with('[')) text = without_brackets(text);
  json::Array lists;
  if (text == "[]") return lists;
  while (!text.empty()) {
    const size_t end = text.find(']');
    if (!text.starts_with('[') || end == std::string_view::npos) fail("expected lists in brackets, as in [[1,2],[3]]");
    lists.emplace_back(read_integer_list(text.substr(0, end + 1), "item", {}));
    text = trim(text.substr(end + 1));
    if (drop_prefix(text, ",")) text = trim(text);
  }
  return lists;
}

/// Converts text to the type of `default_value`. Unsuitable text stays a string, for `read_attribute` to refuse.
json::Value read_attribute_argument(const std::string& text, const AttributeValue& default_value, Variables variables) {
  if (index_of(variables, text) && !std::holds_alternative<Integers>(default_value)) return text;
  if (std::holds_alternative<bool>(default_value)) return read_flag(text);
  if (std::holds_alternative<std::string>(default_value)) return text;
  if (const bool has_flags = std::holds_alternative<std::vector<bool>>(default_value);
      has_flags || std::holds_alternative<std::vector<float>>(default_value)) {
    json::Array items;
    const std::string_view list = without_brackets(text);
    for (const std::string_view item : list.empty() ? Names() : split(list, ",x")) {
      items.push_back(has_flags ? read_flag(item) : read_attribute_argument(std::string(item), 0.0F, {}));
    }
    return items;
  }
  if (std::holds_alternative<std::vector<Integers>>(default_value)) return read_integer_lists(text);
  if (std::holds_alternative<Integers>(default_value)) return read_integer_list(text, "item", variables);
  const auto number = parse_real(text);
  if (std::holds_alternative<Format>(default_value) || !number) return text;
  if (std::holds_alternative<float>(default_value)) return std::strtof(text.c_str(), nullptr);
  const auto integer = parse_integer(text);
  return integer ? json::Value(*integer) : json::Value(*number);
}

bool is_call_setting(std::string_view name, std::string_view text, const Signature& signature) {
  return names_call_setting(name, signature) && (name != "caller" || !signature.is_open || parse_caller(text));
}

json::Value read_call_setting(std::string_view name, std::string_view text) {
  if (name == "tiling_only" || name == "by_position") return read_flag(text);
  return name == "deterministic" ? value_of_argument(text) : json::Value(text);
}

struct CaseSections {
  json::Value inputs;
  json::Value attrs;
  json::Value outputs;
  json::Value tiling;
};

/// With no signature to go by, a tensor is the first argument, or one with a suffix, a file or several dimensions.
bool looks_like_tensor(std::string_view text, const CaseSections& sections) {
  const Names extents = split(text, "xX");
  return sections.inputs.is_null() || text.starts_with('@') || text.find(':') != std::string_view::npos ||
         (extents.size() > 1 &&
          std::ranges::any_of(extents, [](auto extent) { return parse_integer(extent).has_value(); }));
}

/// Adds an input to a case of an open signature. Repeating a name makes that input a list of tensors.
void add_open_input(std::string_view name, json::Value tensor, json::Value& inputs) {
  json::Value* earlier = inputs.find(name);
  if (earlier != nullptr && !earlier->is<json::Array>()) *earlier = json::Array{*earlier};
  add_tensor(inputs, {.name = name, .help = {}, .position = earlier != nullptr ? std::optional(0) : std::nullopt},
             std::move(tensor));
}

void read_argument(std::string_view argument, const Signature& signature, Variables variables, json::Value& object,
                   CaseSections& sections) {
  const size_t equals = argument.find('=');
  if (equals == std::string_view::npos) fail("expected NAME=VALUE, as in x=8x1024:fp16");
  const std::string_view name = argument.substr(0, equals);
  const std::string text(argument.substr(equals + 1));
  const auto tensor = [&] { return read_tensor_argument(text, signature.vocabulary, variables); };
  if (const auto input = index_of(signature.inputs, name)) {
    add_tensor(sections.inputs, signature.inputs[*input], tensor());
  } else if (const auto index = index_of(signature.attributes, name)) {
    sections.attrs.add(name, read_attribute_argument(text, signature.attributes[*index].default_value, variables));
  } else if (const auto output = index_of(signature.outputs, name)) {
    add_tensor(sections.outputs, signature.outputs[*output], tensor());
  } else if (name == "platform" || name == "name") {
    object.add(name, text);
  } else if (std::string_view field = name; drop_prefix(field, kEditPrefix)) {
    sections.tiling.add(field, edit_value(field, text));
  } else if (is_call_setting(name, text, signature)) {
    object.add(name, read_call_setting(name, text));
  } else if (signature.is_open && (text == "null" || looks_like_tensor(text, sections))) {
    add_open_input(name, text == "null" ? json::Value() : tensor(), sections.inputs);
  } else if (signature.is_open) {
    sections.attrs.add(name, value_of_argument(text));
  } else if (is_figure(name)) {
    fail("{} is a figure of the platform; give it after --set", name);
  } else {
    throw Error(unknown_name("input or attribute", name, argument_names(signature)));
  }
}

}  // namespace

std::vector<std::string> split_arguments(std::string_view line) {
  std::vector<std::string> arguments;
  bool in_argument = false;
  char quote = '\0';
  for (const char letter : line) {
    if (quote == '\0' && (letter == ' ' || letter == '\t')) {
      in_argument = false;
      continue;
    }
    if (!std::exchange(in_argument, true)) arguments.emplace_back();
    if (quote == '\0' && (letter == '\'' || letter == '"')) {
      quote = letter;
    } else if (letter == quote) {
      quote = '\0';
    } else {
      arguments.back() += letter;
    }
  }
  if (quote != '\0') fail("a quote is not closed");
  return arguments;
}

json::Value shorthand_to_json(std::span<const std::string> arguments, const Catalogue& operators, Variables variables) {
  const Operator* op = operators.find(arguments.front());
  if (op == nullptr) throw Error(operators.unknown(arguments.front()));
  json::Value object;
  object.add("op", op->name);
  CaseSections sections;
  for (const std::string& argument : arguments.subspan(1)) {
    try {
      read_argument(argument, op->signature, variables, object, sections);
    } catch (const Error& error) {
      fail("{}: {}", in_quotes(argument), error.what());
    }
  }
  object.add("inputs", std::move(sections.inputs));
  object.add("attrs", std::move(sections.attrs));
  object.add("outputs", std::move(sections.outputs));
  if (!sections.tiling.is_null()) object.add("tiling", std::move(sections.tiling));
  return object;
}

AttributeValue attribute_from_argument(const std::string& text, const AttributeParameter& attribute) {
  return read_attribute(json::Node(read_attribute_argument(text, attribute.default_value, {})), attribute);
}

json::Value value_of_argument(std::string_view text) {
  text = trim(text);
  const std::string_view list = without_brackets(text);
  if (list.starts_with('[')) return read_integer_lists(text);
  if (list != text || text.find(',') != std::string_view::npos) {
    json::Array items;
    for (const std::string_view item : split(list, ",")) {
      if (!trim(item).empty()) items.push_back(value_of_argument(item));
    }
    return items;
  }
  if (const auto integer = parse_integer(text)) return *integer;
  if (const auto real = parse_real(text)) return *real;
  return read_flag(text);
}

Names argument_names(const Signature& signature) {
  Names names = names_of(signature.inputs);
  std::ranges::copy(names_of(signature.attributes), std::back_inserter(names));
  std::ranges::copy(names_of(signature.outputs), std::back_inserter(names));
  names.insert(names.end(), {"platform", "name"});
  names.insert(names.end(), kCallSettingKeys.begin(), kCallSettingKeys.end());
  return names;
}

}  // namespace tilecalc
