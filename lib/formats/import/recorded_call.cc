#include "lib/formats/import/recorded_call.h"

#include <algorithm>
#include <cmath>

#include "lib/base/json/write.h"
#include "lib/base/message.h"
#include "lib/base/numbers.h"
#include "lib/formats/cases/tensor_reader.h"
#include "lib/formats/import/blocked.h"

namespace tilecalc {
namespace {

const Shape& shape_at(const RecordedTensors& tensors, size_t index, std::string_view kind) {
  if (index < tensors.size()) {
    if (const auto& tensor = tensors[index]; tensor && tensor->shape) return *tensor->shape;
  }
  throw NoCase(fmt::format("the shape of {} {} is not recorded", kind, index));
}

double bound_of(const json::Value& value) {
  const auto* text = value.get_if<std::string>();
  return (text != nullptr ? parse_real(*text) : json::to_real(value)).value_or(NAN);
}

}  // namespace

std::optional<json::Value> RecordedCall::take_attribute(std::string_view attribute) {
  std::optional<json::Value> value;
  std::erase_if(attributes, [&](const json::Member& member) {
    if (fold_name(member.key) != fold_name(attribute)) return false;
    if (value && json::to_line(*value) != json::to_line(member.value)) {
      fail("the attribute {} is given twice", attribute);
    }
    value = member.value;
    return true;
  });
  return value && value->is_null() ? std::nullopt : value;
}

void RecordedCall::set_attribute(std::string_view attribute, json::Value value) {
  attributes.emplace_back(attribute, std::move(value));
}

void RecordedCall::rename_attribute(std::string_view from, std::string_view to) {
  if (auto value = take_attribute(from)) set_attribute(to, *std::move(value));
}

void RecordedCall::drop_attribute(std::string_view attribute) {
  const auto value = take_attribute(attribute);
  if (!value || json::to_integer(*value) == 0 || json::to_line(*value) == "false") return;
  notes.push_back(fmt::format("{} {} is left out", attribute, json::to_line(*value)));
}

const Shape& RecordedCall::input_shape(size_t index) const { return shape_at(inputs, index, "input"); }
const Shape& RecordedCall::output_shape(size_t index) const { return shape_at(outputs, index, "output"); }

void RecordedCall::use_logical_shapes() {
  if (!records_attributes) unblock_tensors(*this);
  for_each_tensor([&](RecordedTensor& tensor) {
    const Format format = tensor.format.value_or(Format::kNd);
    if (!is_blocked(format)) return;
    if (!tensor.logical_shape || is_blocked(tensor.logical_format.value_or(Format::kNd))) {
      throw NoCase(fmt::format("a tensor is stored as {}, and its logical shape is not recorded", format));
    }
    notes.push_back(fmt::format("a tensor stored as {} has its logical shape, {}{}", format, *tensor.logical_shape,
                                tensor.has_values() ? ", and not its values" : ""));
    tensor.shape = tensor.logical_shape;
    tensor.format = tensor.logical_format;
    tensor.data.reset();
    tensor.file.clear();
  });
}

bool means_absent(std::string_view spelling) {
  const std::string name = fold_name(spelling);
  return name == "none" || name == "null" || name == "28" || trim(spelling) == "-1" || name.ends_with("undefined") ||
         name.ends_with("reserved");
}

Dtype recorded_dtype(std::string_view spelling) {
  if (const auto dtype = parse_dtype(spelling)) return *dtype;
  throw NoCase(unknown_name("type", spelling, dtype_names()));
}

Format recorded_format(std::string_view spelling) {
  if (const auto format = parse_format(spelling, Vocabulary::kAllOfCann)) return *format;
  throw NoCase(unknown_name("format", spelling, format_names(Vocabulary::kAllOfCann)));
}

Shape recorded_shape(const json::Value& list) {
  const auto* extents = list.get_if<json::Array>();
  if (extents == nullptr) fail("expected a shape, found {}", in_quotes(json::to_line(list)));
  if (extents->size() > Shape::kMaxRank) throw NoCase(fmt::format("a rank is above the limit of {}", Shape::kMaxRank));
  Shape shape;
  for (const json::Value& item : *extents) {
    if (item.is<json::Array>()) throw NoCase("a tensor is a list of tensors");
    const auto* text = item.get_if<std::string>();
    const auto extent = text != nullptr ? parse_integer(*text) : json::to_integer(item);
    if (!extent) fail("the extent {} is not an integer", in_quotes(text != nullptr ? *text : json::to_line(item)));
    if (*extent < 0) throw NoCase("a shape is dynamic, and tiling needs its extents");
    shape.push_back(*extent);
  }
  return shape;
}

RecordedTensor recorded_tensor(std::string_view shape, std::string_view dtype, std::string_view format) {
  RecordedTensor tensor;
  tensor.shape = recorded_shape(split_extents(shape));
  tensor.dtype = recorded_dtype(dtype);
  const size_t colon = format.rfind(':');
  if (const auto number = colon != std::string_view::npos ? parse_integer(format.substr(colon + 1)) : std::nullopt) {
    tensor.groups = std::max<int64_t>(*number, 1);
    format = format.substr(0, colon);
  }
  if (!means_absent(format)) tensor.format = recorded_format(format);
  return tensor;
}

std::optional<ValueRange> recorded_range(const json::Value& list, std::vector<std::string>& notes) {
  if (list.is_null()) return std::nullopt;
  const auto* items = list.get_if<json::Array>();
  if (items != nullptr && items->size() >= 2) {
    const ValueRange range{.low = bound_of((*items)[0]), .high = bound_of((*items)[1])};
    if (std::isfinite(range.low) && std::isfinite(range.high) && range.low <= range.high) {
      if (items->size() > 2) {
        notes.push_back(fmt::format("of the range {}, only the bounds are kept", json::to_line(list)));
      }
      return range;
    }
  }
  notes.push_back(fmt::format("the range {} is left out, not being two finite bounds in order", json::to_line(list)));
  return std::nullopt;
}

}  // namespace tilecalc
