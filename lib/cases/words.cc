#include "lib/cases/words.h"

#include <algorithm>
#include <cstdlib>
#include <optional>

#include "lib/base/error.h"
#include "lib/base/numbers.h"
#include "lib/cases/case_reader.h"
#include "lib/cases/tensor_reader.h"

namespace tilecalc {
namespace {

int64_t read_integer(std::string_view text, std::string_view noun) {
  const auto value = parse_integer(trim(text));
  if (!value) fail("the {} {} is not an integer that fits 64 bits", noun, in_quotes(text));
  return *value;
}

/// How long the first item of a list is. The name of a variable may have an x in it.
size_t item_length(std::string_view list, Variables variables) {
  constexpr std::string_view kSeparators = "xX,";
  size_t length = std::min(list.find_first_of(kSeparators), list.size());
  for (const Variable& variable : variables) {
    const size_t end = variable.name.size();
    if (list.starts_with(variable.name) && (end == list.size() || list.find_first_of(kSeparators, end) == end)) {
      length = std::max(length, end);
    }
  }
  return length;
}

json::Array read_integer_list(std::string_view text, std::string_view noun, Variables variables) {
  text = without_brackets(text);
  json::Array integers;
  if (text.empty()) return integers;
  if (text.ends_with(',')) text.remove_suffix(1);  // as in Python's (8,)
  while (true) {
    const size_t length = item_length(text, variables);
    const std::string_view item = trim(text.substr(0, length));
    if (!variables.empty() && !index_of(variables, item) && !parse_integer(item)) {
      fail("the {} {} is not an integer, and no --vary names it", noun, in_quotes(item));
    }
    integers.push_back(index_of(variables, item) ? json::Value(item) : read_integer(text.substr(0, length), noun));
    if (length == text.size()) return integers;
    text.remove_prefix(length + 1);
  }
}

Error unknown_suffix(std::string_view suffix) {
  Names known = dtype_names();
  std::ranges::copy(format_names(), std::back_inserter(known));
  return Error{unknown_name("type or format", suffix, known)};
}

/// The key and value of a tensor's `:SUFFIX`, if it is one.
std::optional<json::Member> read_suffix(std::string_view suffix, Variables variables) {
  const auto variable = index_of(variables, suffix);
  const std::string_view value = variable ? variables[*variable].first_value : suffix;
  if (parse_dtype(value)) return json::Member{"dtype", suffix};
  if (parse_format(value)) return json::Member{"format", suffix};
  if (variable) fail("--vary {}: {}", suffix, unknown_suffix(value).what());
  if (drop_prefix(suffix, "strides=")) return json::Member{"strides", read_integer_list(suffix, "stride", variables)};
  if (drop_prefix(suffix, "offset=")) return json::Member{"offset", read_integer(suffix, "offset")};
  return std::nullopt;
}

/// Where the last `:SUFFIX` starts. The colons of "ge::" are part of a name.
size_t last_suffix(std::string_view text) {
  const size_t colon = text.rfind(':');
  if (colon == std::string_view::npos || !text.substr(0, colon).ends_with(":ge:")) return colon;
  return colon - std::string_view(":ge:").size();
}

json::Value read_tensor_word(std::string_view text, Variables variables) {
  const bool is_file = drop_prefix(text, "@");
  json::Value tensor;
  for (size_t colon = last_suffix(text); colon != std::string_view::npos; colon = last_suffix(text)) {
    const std::string_view suffix = text.substr(colon + 1);
    const auto member = read_suffix(suffix, variables);
    if (!member) {
      if (is_file && suffix.find_first_of("./") != std::string_view::npos) break;  // a colon in the path
      if (suffix.find('=') != std::string_view::npos) {
        fail("{} is neither strides=LIST nor offset=N", in_quotes(suffix));
      }
      throw unknown_suffix(suffix);
    }
    if (tensor.find(member->key) != nullptr) fail("the {} is given twice", member->key);
    tensor.add(member->key, member->value);
    text = text.substr(0, colon);
  }
  if (is_file) {
    tensor.add("file", text);
  } else {
    if (text.empty()) fail("the shape is missing; write it as 8x1024, or as [] for a scalar");
    tensor.add("shape", read_integer_list(text, "extent", variables));
  }
  return tensor;
}

json::Value read_flag(std::string_view text) {
  const std::string word = lower_case(trim(text));
  if (word == "true" || word == "1") return true;
  if (word == "false" || word == "0") return false;
  return text;
}

/// Text that does not suit the attribute stays a string, for the reader to refuse.
json::Value read_attribute_word(const std::string& text, const AttributeValue& specimen, Variables variables) {
  if (index_of(variables, text) && !std::holds_alternative<Integers>(specimen)) return text;
  if (std::holds_alternative<bool>(specimen)) return read_flag(text);
  if (std::holds_alternative<std::vector<bool>>(specimen)) {
    json::Array flags;
    const std::string_view list = without_brackets(text);
    if (list.empty()) return flags;
    for (const std::string_view flag : split(list, ",x")) flags.push_back(read_flag(flag));
    return flags;
  }
  if (std::holds_alternative<Integers>(specimen)) return read_integer_list(text, "item", variables);
  const auto number = parse_real(text);
  if (std::holds_alternative<Format>(specimen) || !number) return text;
  if (std::holds_alternative<float>(specimen)) return std::strtof(text.c_str(), nullptr);
  const auto integer = parse_integer(text);
  return integer ? json::Value(*integer) : json::Value(*number);
}

struct Lists {
  json::Value inputs;
  json::Value attrs;
  json::Value outputs;
};

void read_word(std::string_view word, const Signature& signature, Variables variables, json::Value& object,
               Lists& lists) {
  const size_t equals = word.find('=');
  if (equals == std::string_view::npos) fail("expected NAME=VALUE, as in x=8x1024:fp16");
  const std::string_view name = word.substr(0, equals);
  const std::string text(word.substr(equals + 1));
  if (index_of(signature.inputs, name)) {
    lists.inputs.add(name, read_tensor_word(text, variables));
  } else if (const auto index = index_of(signature.attributes, name)) {
    lists.attrs.add(name, read_attribute_word(text, signature.attributes[*index].default_value, variables));
  } else if (index_of(signature.outputs, name)) {
    lists.outputs.add(name, read_tensor_word(text, variables));
  } else if (name == "platform" || name == "name") {
    object.add(name, text);
  } else if (is_figure(name)) {
    fail("{} is a figure of the platform; give it after --set", name);
  } else {
    throw Error(unknown_name("input or attribute", name, word_names(signature)));
  }
}

}  // namespace

std::vector<std::string> split_words(std::string_view line) {
  std::vector<std::string> words;
  bool in_word = false;
  char quote = '\0';
  for (const char letter : line) {
    if (quote == '\0' && (letter == ' ' || letter == '\t')) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) words.emplace_back();
    if (quote == '\0' && (letter == '\'' || letter == '"')) {
      quote = letter;
    } else if (letter == quote) {
      quote = '\0';
    } else {
      words.back() += letter;
    }
  }
  if (quote != '\0') fail("a quote is not closed");
  return words;
}

json::Value words_to_json(std::span<const std::string> words, Operators operators, Variables variables) {
  const Operator* op = find_operator(operators, words.front());
  if (op == nullptr) throw Error(unknown_operator(operators, words.front()));
  json::Value object;
  object.add("op", op->name);
  Lists lists;
  for (const std::string& word : words.subspan(1)) {
    try {
      read_word(word, op->signature, variables, object, lists);
    } catch (const Error& error) {
      fail("{}: {}", in_quotes(word), error.what());
    }
  }
  object.add("inputs", std::move(lists.inputs));
  object.add("attrs", std::move(lists.attrs));
  object.add("outputs", std::move(lists.outputs));
  return object;
}

AttributeValue attribute_from_word(const std::string& text, const AttributeParameter& attribute) {
  return read_attribute(json::Node(read_attribute_word(text, attribute.default_value, {})), attribute);
}

Names word_names(const Signature& signature) {
  Names names = names_of(signature.inputs);
  std::ranges::copy(names_of(signature.attributes), std::back_inserter(names));
  std::ranges::copy(names_of(signature.outputs), std::back_inserter(names));
  names.insert(names.end(), {"platform", "name"});
  return names;
}

}  // namespace tilecalc
