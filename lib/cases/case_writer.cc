#include "lib/cases/case_writer.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/json/write.h"
#include "lib/model/operator.h"

namespace tilecalc {
namespace {

GivenTensors types_of(const GivenTensors& tensors) {
  GivenTensors types(tensors.size());
  for (size_t index = 0; index < tensors.size(); ++index) {
    if (const auto& given = tensors[index]) {
      types[index] = {.shape = given->shape,
                      .dtype = given->dtype,
                      .format = given->format,
                      .strides = given->strides,
                      .offset = given->offset};
    }
  }
  return types;
}

/// Words can lengthen a list of integers, or supply a missing one, and leave other attributes as they are.
bool same_list(const std::optional<AttributeValue>& completed, const std::optional<AttributeValue>& given) {
  return !completed || !std::holds_alternative<Integers>(*completed) || completed == given;
}

std::string integers_text(std::span<const int64_t> integers, std::string_view separator) {
  return integers.empty() ? "[]" : fmt::format("{}", fmt::join(integers, separator));
}

/// Whether words with only these inputs are filled in to the case's own.
bool completes_to(const Case& request, GivenTensors inputs) {
  Case completed;
  completed.op = request.op;
  completed.inputs = std::move(inputs);
  completed.attributes = request.attributes;
  try {
    if (request.op->complete_words) request.op->complete_words(completed);
  } catch (const Error&) {
    return false;
  }
  return completed.inputs == types_of(request.inputs) &&
         std::ranges::equal(completed.attributes, request.attributes, same_list);
}

GivenTensors inputs_to_name(const Case& request) {
  GivenTensors inputs = types_of(request.inputs);
  for (auto& input : inputs) {
    const auto given = std::exchange(input, std::nullopt);
    if (!completes_to(request, inputs)) input = given;
  }
  return inputs;
}

void add_tensor_words(const std::vector<TensorParameter>& parameters, const GivenTensors& tensors,
                      std::vector<std::string>& words) {
  for (size_t index = 0; index < tensors.size(); ++index) {
    const auto& tensor = tensors[index];
    if (!tensor || !tensor->shape) continue;
    std::string word = fmt::format("{}={}", parameters[index].name, integers_text(*tensor->shape, "x"));
    if (tensor->dtype) word += fmt::format(":{}", *tensor->dtype);
    if (tensor->format) word += fmt::format(":{}", *tensor->format);
    if (tensor->strides) word += fmt::format(":strides={}", integers_text(*tensor->strides, ","));
    if (tensor->offset) word += fmt::format(":offset={}", *tensor->offset);
    words.push_back(shell_word(word));
  }
}

}  // namespace

json::Value attribute_json(const AttributeValue& value) {
  return std::visit(
      []<class T>(const T& content) -> json::Value {
        if constexpr (std::is_same_v<T, Format>) {
          return to_text(content);
        } else if constexpr (std::is_same_v<T, std::vector<bool>> || std::is_same_v<T, Integers>) {
          return json::array_of(content);
        } else {
          return content;
        }
      },
      value);
}

std::string case_to_words(const Case& request) {
  const Signature& signature = request.op->signature;
  std::vector<std::string> words = {std::string(request.op->name)};
  add_tensor_words(signature.inputs, inputs_to_name(request), words);
  for (size_t index = 0; index < request.attributes.size(); ++index) {
    if (const auto& value = request.attributes[index]) {
      const std::string text = json::to_bare_text(attribute_json(*value));
      // A shell would take a list in brackets for a pattern.
      words.push_back(fmt::format("{}={}", signature.attributes[index].name, without_brackets(text)));
    }
  }
  add_tensor_words(signature.outputs, request.outputs, words);
  return join(words, " ");
}

bool fits_in_words(const Case& request) {
  return completes_to(request, types_of(request.inputs)) &&
         std::ranges::all_of(request.outputs, [](const auto& given) { return !given || given->shape; });
}

}  // namespace tilecalc
