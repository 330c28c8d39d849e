#include "lib/formats/cases/tensor_reader.h"

#include <array>
#include <cmath>

#include "lib/base/error.h"
#include "lib/base/files/file.h"
#include "lib/base/json/long_array.h"
#include "lib/base/message.h"
#include "lib/base/numbers.h"
#include "lib/formats/cases/extent_formula.h"

namespace tilecalc {
namespace {

void require_rank(const json::Node& node, size_t rank) {
  if (rank > Shape::kMaxRank) node.fail(fmt::format("rank {} is above the limit of {}", rank, Shape::kMaxRank));
}

int64_t read_extent(const json::Node& node, const Platform& platform) {
  const auto* text = node.value().get_if<std::string>();
  if (text == nullptr || !ExtentFormula::is_formula(*text)) return node.integer();
  try {
    return ExtentFormula(*text, {}).value(platform, nullptr);
  } catch (const Error& error) {
    node.fail(fmt::format("the extent {}: {}", in_quotes(*text), error.what()));
  }
}

Shape read_shape(const json::Node& list, const Platform& platform) {
  require_rank(list, list.array().size());
  Shape shape;
  for (const json::Value& extent : list.array()) shape.push_back(read_extent(list.at(extent), platform));
  return shape;
}

/// Infers a shape from nested lists by following the first item at each depth.
Shape nesting_of(const json::Node& data) {
  Shape shape;
  for (const auto* list = data.value().get_if<json::Array>(); list != nullptr;
       list = list->empty() ? nullptr : list->front().get_if<json::Array>()) {
    require_rank(data, shape.rank() + 1);
    shape.push_back(std::ssize(*list));
  }
  return shape;
}

std::optional<double> number_in(const json::Value& value, const GivenTensor& tensor) {
  const bool* flag = value.get_if<bool>();
  return tensor.dtype == Dtype::kBool && flag != nullptr ? static_cast<double>(*flag) : json::to_real(value);
}

/// Returns false if `value` is not a number.
bool append_value(const json::Value& value, std::vector<double>& values, GivenTensor& tensor) {
  const auto number = number_in(value, tensor);
  if (!number) return false;
  values.push_back(*number);
  if (std::abs(*number) < 0x1p53) return true;
  if (const auto* integer = value.get_if<int64_t>()) tensor.long_integers.emplace(values.size() - 1, *integer);
  if (const auto* integer = value.get_if<uint64_t>()) tensor.long_integers.emplace(values.size() - 1, *integer);
  return true;
}

void flatten(const json::Node& node, const Shape& nesting, size_t axis, std::vector<double>& values,
             GivenTensor& tensor) {
  if (axis == nesting.rank()) {
    if (!append_value(node.value(), values, tensor)) node.fail_expecting("a number");
    return;
  }
  const json::Array& items = node.array();
  if (std::ssize(items) != nesting[axis]) {
    node.fail(fmt::format("this list has {}, and the first at its depth has {}", count_of(std::ssize(items), "item"),
                          nesting[axis]));
  }
  for (const json::Value& item : items) flatten(node.at(item), nesting, axis + 1, values, tensor);
}

/// Reads the values, and returns how they are nested. A long array is streamed. If anything is wrong with it, its
/// tree is read like any other, which gives the error its place.
Shape read_nested(const json::Node& data, GivenTensor& tensor) {
  if (const auto* array = data.value().get_if<json::LongArrayPointer>()) {
    std::vector<double>& values = tensor.data.emplace();
    values.reserve((*array)->most_scalars());
    const auto extents =
        (*array)->read_scalars([&](const json::Value& value) { return append_value(value, values, tensor); });
    if (extents && extents->size() <= Shape::kMaxRank) {
      Shape nesting;
      for (const int64_t extent : *extents) nesting.push_back(extent);
      return nesting;
    }
  }
  const Shape nesting = nesting_of(data);
  flatten(data, nesting, 0, tensor.data.emplace(), tensor);
  return nesting;
}

ValueRange read_range(const json::Node& list) {
  const json::Array& bounds = list.array();
  if (bounds.size() != 2) list.fail("expected two numbers, [low, high]");
  const ValueRange range{.low = list.at(bounds[0]).real(), .high = list.at(bounds[1]).real()};
  if (!std::isfinite(range.low) || !std::isfinite(range.high)) list.fail("the bounds must be finite");
  if (range.low > range.high) {
    list.fail(fmt::format("the low bound {} is above the high one, {}", range.low, range.high));
  }
  return range;
}

}  // namespace

void read_values(const json::Node& data, Direction direction, GivenTensor& tensor) {
  const Shape nesting = read_nested(data, tensor);
  const bool is_flat = nesting.rank() <= 1;
  if (!tensor.shape) {
    if (direction == Direction::kInput || !is_flat) tensor.shape = nesting;
  } else if (!is_flat && nesting != *tensor.shape) {
    data.fail(fmt::format("the values are nested as {}, and the shape is {}", nesting, *tensor.shape));
  } else if (!tensor.shape->has_negative_extent() && nesting.elements() != tensor.shape->elements()) {
    data.fail(fmt::format("found {}, and shape {} needs {}", count_of(nesting.elements(), "value"), *tensor.shape,
                          tensor.shape->elements()));
  }
}

json::Array split_extents(std::string_view text) {
  json::Array extents;
  for (const std::string_view item : trim(text).empty() ? Names() : split(text, ",")) {
    const auto extent = parse_integer(trim(item));
    extents.push_back(extent ? json::Value(*extent) : json::Value(item));
  }
  return extents;
}

Dtype read_dtype(const json::Node& name, Vocabulary vocabulary) {
  const auto* number = name.value().get_if<int64_t>();
  const auto dtype = parse_dtype(number != nullptr ? std::to_string(*number) : name.string(), vocabulary);
  if (!dtype) name.fail(unknown_name("type", name.string(), dtype_names(vocabulary)));
  return *dtype;
}

Format read_format(const json::Node& name, Vocabulary vocabulary) {
  const auto format = parse_format(name.string(), vocabulary);
  if (!format) name.fail(unknown_name("format", name.string(), format_names(vocabulary)));
  return *format;
}

Integers read_integers(const json::Node& list) { return read_items(list, &json::Node::integer); }

AttributeValue read_attribute(const json::Node& node, const AttributeParameter& parameter) {
  const AttributeValue& default_value = parameter.default_value;
  if (std::holds_alternative<int64_t>(default_value)) return node.integer();
  if (std::holds_alternative<float>(default_value)) return node.float32();
  if (std::holds_alternative<bool>(default_value)) return node.boolean();
  if (std::holds_alternative<Format>(default_value)) return read_format(node, Vocabulary::kCommon);
  if (std::holds_alternative<Integers>(default_value)) return read_integers(node);
  if (std::holds_alternative<std::string>(default_value)) return node.string();
  if (std::holds_alternative<std::vector<float>>(default_value)) return read_items(node, &json::Node::float32);
  if (std::holds_alternative<std::vector<Integers>>(default_value)) return read_items(node, read_integers);
  return read_items(node, &json::Node::boolean);
}

GivenTensor read_tensor(const json::Node& object, const TensorParameter& parameter, Direction direction,
                        Vocabulary vocabulary, const std::string& origin, const Platform& platform) {
  constexpr auto kKeys = std::to_array<std::string_view>(
      {"shape", "dtype", "format", "data", "file", "range", "strides", "offset", "origin_shape", "origin_format"});
  object.allow_only(kKeys);
  for (const std::string_view key : {"origin_shape", "origin_format"}) {
    const auto given = object.find(key);
    if (given && vocabulary != Vocabulary::kAllOfCann) {
      given->fail("only a plugin's operator is told a tensor's origin");
    }
  }
  for (const std::string_view key : {"strides", "offset"}) {
    const auto view = object.find(key);
    if (view && !parameter.may_be_view) view->fail("this operator takes a contiguous tensor here, not a view");
  }
  GivenTensor tensor;
  if (const auto shape = object.find("shape")) tensor.shape = read_shape(*shape, platform);
  if (const auto dtype = object.find("dtype")) tensor.dtype = read_dtype(*dtype, vocabulary);
  if (const auto format = object.find("format")) tensor.format = read_format(*format, vocabulary);
  if (const auto shape = object.find("origin_shape")) tensor.origin_shape = read_shape(*shape, platform);
  if (const auto format = object.find("origin_format")) tensor.origin_format = read_format(*format, vocabulary);
  if (const auto strides = object.find("strides")) tensor.strides = read_integers(*strides);
  if (const auto offset = object.find("offset")) tensor.offset = offset->integer();
  if (const auto data = object.find("data")) read_values(*data, direction, tensor);
  if (const auto file = object.find("file")) {
    if (tensor.data) file->fail("the values are also given as data; keep one of the two");
    if (file->string().empty()) file->fail("the file's name is empty");
    tensor.file = path_from(origin, file->string());
  }
  if (const auto range = object.find("range")) {
    if (direction == Direction::kOutput) range->fail("only an input has a range");
    tensor.range = read_range(*range);
  }
  return tensor;
}

}  // namespace tilecalc
