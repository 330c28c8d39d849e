#include "lib/formats/import/unit_test_case.h"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "lib/base/json/parse.h"
#include "lib/base/numbers.h"
#include "lib/formats/cases/tensor_reader.h"
#include "lib/formats/import/recorded_call.h"
#include "lib/model/tensor.h"

namespace tilecalc {
namespace {

using json::Node;
using Notes = std::vector<std::string>;

/// The tensors of one declared input or output.
using Port = json::Array;

Format format_at(const Node& tensor, std::string_view key) {
  const int64_t number = tensor.require(key).integer();
  const auto format = format_numbered(number);
  if (!format) throw NoCase(fmt::format("a tensor has the format {}, which tilecalc does not know", number));
  return *format;
}

Shape shape_at(const Node& tensor, std::string_view key) {
  const Integers extents = read_integers(tensor.require(key));
  if (extents.size() > Shape::kMaxRank) throw NoCase(fmt::format("a rank is above the limit of {}", Shape::kMaxRank));
  Shape shape;
  for (const int64_t extent : extents) shape.push_back(extent);
  return shape;
}

/// Returns null if a case cannot hold the values.
json::Value values_json(const std::string& hex, const TensorType& type) {
  const bool is_known = type.dtype <= Dtype::kBool;
  if (!is_known || type.shape.has_negative_extent() || std::ssize(hex) != saturating_multiply(type.bytes(), 2)) {
    return {};
  }
  Tensor tensor(type);
  const std::span<std::byte> bytes = tensor.bytes();
  for (size_t at = 0; at < bytes.size(); ++at) {
    bytes[at] = static_cast<std::byte>(std::stoi(hex.substr(2 * at, 2), nullptr, 16));
  }
  json::Array values;
  for (const double value : tensor.read(0, tensor.elements())) {
    int64_t exact = 0;
    if (element_size(type.dtype) == sizeof exact) {
      std::memcpy(&exact, &bytes[values.size() * sizeof exact], sizeof exact);
    }
    if (type.dtype == Dtype::kUint64) {
      values.emplace_back(static_cast<uint64_t>(exact));
    } else if (is_integer(type.dtype)) {
      values.emplace_back(type.dtype == Dtype::kInt64 ? exact : static_cast<int64_t>(value));
    } else {
      values.emplace_back(value);
    }
  }
  return values;
}

json::Value tensor_json(const Node& given, Direction direction, Notes& notes) {
  const int64_t type_number = given.require("dtype").integer();
  const auto dtype = dtype_numbered(type_number);
  if (!dtype) throw NoCase(fmt::format("a tensor has the type {}, which tilecalc does not know", type_number));
  const TensorType type{.shape = shape_at(given, "shape"), .dtype = *dtype, .format = format_at(given, "format")};
  json::Value tensor = json::Object{
      {"shape", json::array_of(type.shape)}, {"dtype", to_text(type.dtype)}, {"format", to_text(type.format)}};
  if (const Shape origin = shape_at(given, "origin_shape"); origin != type.shape) {
    tensor.add("origin_shape", json::array_of(origin));
  }
  if (const Format origin = format_at(given, "origin_format"); origin != type.format) {
    tensor.add("origin_format", to_text(origin));
  }
  if (direction == Direction::kInput && given.require("offset").integer() >= 0) {
    tensor.add("strides", given.require("strides").value());
    tensor.add("offset", given.require("offset").value());
  }
  if (const auto hex = direction == Direction::kInput ? given.find("values") : std::nullopt) {
    if (json::Value values = values_json(hex->string(), type); !values.is_null()) {
      tensor.add("data", std::move(values));
    } else {
      notes.emplace_back("the values of an input are left out, being too many or of a rare type");
    }
  }
  return tensor;
}

/// Deals the tensors out to the ports. An absent tensor takes up its place.
std::vector<Port> ports_of(const Node& side, Direction direction, Notes& notes) {
  const json::Array& tensors = side.require("tensors").array();
  const Integers counts = read_integers(side.require("counts"));
  const int64_t declared = std::reduce(counts.begin(), counts.end());
  if (declared != std::ssize(tensors)) {
    notes.push_back(fmt::format("the test declares {} and gives {}",
                                count_of(declared, direction == Direction::kInput ? "input" : "output"),
                                tensors.size()));
  }
  std::vector<Port> ports;
  size_t next = 0;
  for (const int64_t count : counts) {
    Port& port = ports.emplace_back();
    for (int64_t taken = 0; taken < count && next < tensors.size(); ++taken) {
      if (const json::Value& tensor = tensors[next++]; !tensor.is_null()) {
        port.push_back(tensor_json(side.at(tensor), direction, notes));
      }
    }
  }
  return ports;
}

/// Returns the declared name at `index`, or else `other`, and makes it differ from the names in `object`.
template <class Parameter>
std::string name_at(size_t index, const std::vector<Parameter>& declared, const std::string& other,
                    const json::Value& object) {
  std::string name = index < declared.size() ? std::string(declared[index].name) : other;
  while (name.empty() || object.find(name) != nullptr) name += '_';
  return name;
}

json::Value ports_json(const std::vector<Port>& ports, const std::vector<TensorParameter>& declared,
                       std::string_view stem, bool is_by_position) {
  json::Value object = json::Object();
  for (size_t index = 0; index < ports.size(); ++index) {
    const Port& port = ports[index];
    const std::string name = name_at(index, declared, fmt::format("{}{}", stem, index), object);
    if (port.size() > 1 || (index < declared.size() && declared[index].position)) {
      object.add(name, port);
    } else if (!port.empty() || is_by_position) {
      object.add(name, port.empty() ? json::Value() : port.front());
    }
  }
  return object;
}

bool fits(const std::vector<Port>& ports, const std::vector<TensorParameter>& declared) {
  if (ports.size() > declared.size()) return false;
  return std::ranges::equal(ports, std::span(declared).first(ports.size()),
                            [](const Port& port, const TensorParameter& parameter) {
                              return port.size() <= 1 || parameter.position.has_value();
                            });
}

/// A float stays one only if it is written as one. The report writes each so, or as "nan", "inf" or "-inf".
bool has_type_of(const json::Value& value, const AttributeParameter& parameter) {
  const auto* items = value.get_if<json::Array>();
  const json::Value& first = items != nullptr && !items->empty() ? items->front() : value;
  const bool is_real = std::holds_alternative<float>(parameter.default_value) ||
                       std::holds_alternative<std::vector<float>>(parameter.default_value);
  if (is_real ? first.is<int64_t>() : first.is<double>()) return false;
  try {
    read_attribute(Node(value), parameter);
    return true;
  } catch (const Error&) {
    return false;
  }
}

/// Returns true if the definition would hand the tiling function just what the test does.
bool fits(const std::vector<Port>& inputs, const std::vector<Port>& outputs, const json::Array& attributes,
          const Signature& signature) {
  const auto has_type = [](const json::Value& attribute, const AttributeParameter& parameter) {
    return has_type_of(*attribute.find("value"), parameter);
  };
  return fits(inputs, signature.inputs) && fits(outputs, signature.outputs) &&
         outputs.size() == signature.outputs.size() && std::ranges::none_of(outputs, &Port::empty) &&
         std::ranges::equal(attributes, signature.attributes, has_type);
}

json::Value compacted(const std::string& text) {
  try {
    const json::Value parsed = json::parse(text);
    Node(parsed).require_unique_keys();
    return parsed.is<json::Object>() ? parsed : text;
  } catch (const Error&) {
    return text;
  }
}

void add_compile_info(const Node& info, json::Value& object, Notes& notes) {
  if (const auto text = info.find("text")) object.add("compile_info", compacted(text->string()));
  if (const auto bytes = info.find("bytes")) object.add("compile_info_bytes", bytes->value());
  if (info.require("is_lost").boolean()) {
    notes.emplace_back("the test's own compile info is left out, as it has pointers or is of an unknown type");
  }
}

}  // namespace

void add_test_call(const Node& call, const Operator* op, json::Value& object, Notes& notes) {
  const std::vector<Port> inputs = ports_of(call.require("inputs"), Direction::kInput, notes);
  const std::vector<Port> outputs = ports_of(call.require("outputs"), Direction::kOutput, notes);
  const json::Array& given_attributes = call.require("attributes").array();
  const Signature signature = op != nullptr ? op->signature : Signature();
  const bool is_by_position =
      op == nullptr || !(signature.is_open || fits(inputs, outputs, given_attributes, signature));

  object.add("tiling_only", true);
  if (is_by_position) object.add("by_position", true);
  if (std::ranges::any_of(std::ranges::find_if(inputs, &Port::empty), inputs.end(), std::not_fn(&Port::empty))) {
    object.add("caller", to_text(call.require("keeps_absent").boolean() ? Caller::kAclnn : Caller::kGraph));
  }
  if (const int64_t level = call.require("deterministic").integer(); level != 0) object.add("deterministic", level);
  add_compile_info(call.require("compile_info"), object, notes);

  const Signature declared = signature.is_open ? Signature() : signature;
  const bool keeps_order = is_by_position || signature.is_open;
  object.add("inputs", ports_json(inputs, declared.inputs, "x", keeps_order));
  json::Value attributes;
  for (size_t index = 0; index < given_attributes.size(); ++index) {
    const Node attribute = call.at(given_attributes[index]);
    attributes.add(name_at(index, declared.attributes, attribute.require("name").string(), attributes),
                   attribute.require("value").value());
  }
  if (!attributes.is_null()) object.add("attrs", std::move(attributes));
  object.add("outputs", ports_json(outputs, declared.outputs, "y", keeps_order));
}

}  // namespace tilecalc
