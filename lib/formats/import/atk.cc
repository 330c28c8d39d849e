// Imports the JSON tests of ATK, which calls an operator through aclnn. A test lists the call's arguments in order.
#include <algorithm>
#include <array>

#include "lib/base/json/write.h"
#include "lib/formats/import/source.h"

namespace tilecalc {
namespace {

/// An aclnn call that has another name than its kernel, or needs more than its arguments to become a case.
struct KnownCall {
  std::string_view name;
  std::string_view kernel;
  std::string_view first_attribute{};  // tests may leave their arguments without names
  bool takes_nchw_for_nhwc = false;
};

constexpr auto kKnownCalls = std::to_array<KnownCall>({
    {"InplaceRound", "Round"},
    {"RoundDecimals", "Round", "decimals"},
    {"InplaceRoundDecimals", "Round", "decimals"},
    {"Mm", "MatMul"},
    {"Convolution", "Conv2D"},
    {"DeformableConv2d", "DeformableConv2d", {}, true},
});

std::string_view text_at(const json::Value& object, std::string_view key) {
  const json::Value* value = object.find(key);
  const auto* text = value != nullptr ? value->get_if<std::string>() : nullptr;
  return text != nullptr ? *text : std::string_view();
}

KnownCall call_named_in(const json::Value& test) {
  std::string_view name = text_at(test, "aclnn_name");
  if (name.empty()) name = text_at(test, "kernel_name");
  if (name.empty()) name = text_at(test, "name");
  name.remove_prefix(name.rfind('.') + 1);  // as in torch.round
  drop_prefix(name, "aclnn");
  const auto* known =
      std::ranges::find(kKnownCalls, fold_name(name), [](const KnownCall& call) { return fold_name(call.name); });
  return known != kKnownCalls.end() ? *known : KnownCall{.name = name, .kernel = name};
}

std::optional<RecordedTensor> read_tensor(const json::Node& argument, const KnownCall& known, RecordedCall& call) {
  const auto shape = argument.find("shape");
  const auto required = argument.find("required");
  if (!shape) return std::nullopt;
  RecordedTensor tensor;
  const Shape extents = recorded_shape(shape->value());
  if (extents.rank() == 0 && required && !required->boolean()) return std::nullopt;
  tensor.shape = extents;
  tensor.dtype = recorded_dtype(argument.require("dtype").string());
  if (const auto format = argument.find("format")) tensor.format = recorded_format(format->string());
  if (const auto values = argument.find("range_values")) {
    const json::Value& range = values->value();
    tensor.range = recorded_range(json::to_real(range) ? json::Value(json::Array{range, range}) : range, call.notes);
  }
  if (known.takes_nchw_for_nhwc && extents.rank() == 4) {
    tensor.shape = Shape{extents[0], extents[2], extents[3], extents[1]};
    tensor.format.reset();
    call.notes.emplace_back("the tensors are turned from NCHW to NHWC, as the aclnn call turns them");
  }
  return tensor;
}

/// An attribute has one value, or a range or a list from which ATK draws one. The first of those is taken.
json::Value read_value(const json::Node& argument, std::string_view name, RecordedCall& call) {
  const auto values = argument.find("range_values");
  json::Value value = values ? values->value() : json::Value();
  if (value.is<json::Object>()) throw NoCase(fmt::format("the attribute {} is drawn at random", in_quotes(name)));
  if (const auto* choices = value.get_if<json::Array>(); choices != nullptr && !choices->empty()) {
    if (json::to_line(choices->front()) != json::to_line(choices->back())) {
      call.notes.push_back(
          fmt::format("ATK draws {} from {}, and the first value is taken", printable(name), json::to_line(value)));
    }
    value = json::Value(choices->front());
  }
  const auto* text = value.get_if<std::string>();
  const auto number =
      text != nullptr && text_at(argument.value(), "dtype") != "string" ? parse_real(*text) : std::nullopt;
  return number ? json::Value(*number) : value;
}

/// A list of values is written as a list of arguments that share a name.
void read_argument(const json::Node& argument, const KnownCall& known, RecordedCall& call) {
  const auto* items = argument.value().get_if<json::Array>();
  if (items != nullptr && items->empty()) return;
  const json::Node first = items != nullptr ? argument.at(items->front()) : argument;
  const std::string type = lower_case(first.require("type").string());
  std::string_view name = text_at(first.value(), "name");
  if (type.starts_with("tensor")) {
    if (items != nullptr) throw NoCase("a tensor is a list of tensors");
    std::optional<RecordedTensor> tensor = read_tensor(first, known, call);
    if (name == "out" && tensor) tensor->range.reset();
    (name == "out" ? call.outputs : call.inputs).push_back(std::move(tensor));
    return;
  }
  if (text_at(first.value(), "dtype") == "non_param") return;
  if (name.empty() && call.attributes.empty()) name = known.first_attribute;
  if (name.empty()) throw NoCase("an attribute has no name");
  const auto read = [&](const json::Node& item) { return read_value(item, name, call); };
  call.set_attribute(name, items != nullptr ? json::Value(json::read_items(argument, read)) : read(argument));
}

}  // namespace

void read_atk_test(const json::Node& object, const Place& place, Collection& collection) {
  const KnownCall known = call_named_in(object.value());
  collection.take_record(place, known.name, [&] {
    object.require_unique_keys();
    collection.require_known(known.kernel);
    RecordedCall call{.kernel = std::string(known.kernel), .records_attributes = true};
    const std::string_view name = text_at(object.value(), "name");
    call.name = name.empty() ? known.name : name;
    if (const auto id = object.find("id")) {
      const auto number = json::to_integer(id->value());
      call.name += '_' + (number ? std::to_string(*number) : json::to_bare_text(id->value()));
    }
    const json::Node arguments = object.require("inputs");
    for (const json::Value& argument : arguments.array()) read_argument(arguments.at(argument), known, call);
    if (const std::string_view error = text_at(object.value(), "expected_error_msg"); !error.empty()) {
      call.notes.push_back(fmt::format("the test expects the error {}", in_quotes(error)));
    }
    collection.add(std::move(call));
  });
}

}  // namespace tilecalc
