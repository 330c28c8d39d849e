#include "lib/formats/import/conversion.h"

#include <algorithm>

#include "lib/base/json/write.h"
#include "lib/base/message.h"
#include "lib/formats/cases/case_writer.h"
#include "lib/formats/cases/tensor_lists.h"
#include "lib/formats/cases/tensor_reader.h"

namespace tilecalc {
namespace {

bool names_platform(std::string_view name, const Platform& platform) {
  return parse_soc(name) == platform.soc || fold_chip_name(name) == fold_chip_name(platform.name);
}

void require_meant_for(const std::vector<std::string>& socs, const Platform& platform) {
  bool lists_any = false;
  bool is_listed = false;
  for (std::string_view name : socs) {
    if (!drop_prefix(name, "-")) {
      lists_any = true;
      is_listed = is_listed || names_platform(name, platform);
    } else if (names_platform(name, platform)) {
      throw NoCase(fmt::format("soc_series excludes {}", platform.soc));
    }
  }
  if (lists_any && !is_listed) throw NoCase(fmt::format("soc_series does not list {}", platform.soc));
}

void require_inputs(const RecordedCall& call, const Signature& signature) {
  for (size_t index = 0; index < signature.inputs.size(); ++index) {
    if (!signature.inputs[index].optional && (index >= call.inputs.size() || !call.inputs[index])) {
      throw NoCase(fmt::format("the required input {} is not recorded", signature.inputs[index].name));
    }
  }
}

/// Profiles and logs may list an absent optional input with a type and an empty shape. This removes such inputs.
void drop_placeholders(RecordedCall& call, const Signature& signature) {
  for (size_t index = 0; index < call.inputs.size(); ++index) {
    auto& input = call.inputs[index];
    const bool is_optional = index >= signature.inputs.size() || signature.inputs[index].optional;
    if (is_optional && input && input->shape == Shape()) input.reset();
  }
}

/// A built-in operator knows only the common formats. One that has no layout reads just the storage shape.
void drop_rare_formats(RecordedCall& call, const Operator& op) {
  if (op.signature.vocabulary == Vocabulary::kAllOfCann) return;
  call.for_each_tensor([&](RecordedTensor& tensor) {
    if (!tensor.format || parse_format(to_text(*tensor.format))) return;
    if (std::ranges::any_of(op.signature.outputs, &TensorParameter::has_layout)) {
      throw NoCase(fmt::format("a tensor is stored as {}, which {} does not take", *tensor.format, op.name));
    }
    call.notes.push_back(
        fmt::format("a tensor stored as {} keeps its storage shape, without the format", *tensor.format));
    tensor.format.reset();
  });
}

GivenTensors by_position(const RecordedTensors& recorded, const std::vector<TensorParameter>& parameters,
                         const Operator& op) {
  GivenTensors tensors(parameters.size());
  for (size_t index = 0; index < recorded.size(); ++index) {
    const auto& tensor = recorded[index];
    if (!tensor) continue;
    if (index >= parameters.size()) {
      const std::string_view last = parameters.empty() ? "the declared ones" : parameters.back().name;
      throw NoCase(fmt::format("it has a tensor after {}, and {} has none", last, op.name));
    }
    tensors[index] = static_cast<const GivenTensor&>(*tensor);
  }
  return tensors;
}

/// TTK keeps a constant input's values among the attributes.
void take_constants(RecordedCall& call, Case& request) {
  for (size_t index = 0; index < request.inputs.size(); ++index) {
    auto& input = request.inputs[index];
    if (!input || input->has_values()) continue;
    call.read_attribute(request.op->signature.inputs[index].name, [&](const json::Node& values) {
      read_values(values, Direction::kInput, *input);
      input->range.reset();
      return true;
    });
  }
}

/// Converts 0 and 1 to false and true, also inside lists, because Python tests often write booleans as numbers.
json::Value as_boolean(const json::Value& value) {
  if (const auto* items = value.get_if<json::Array>()) {
    json::Array flags;
    std::ranges::transform(*items, std::back_inserter(flags), as_boolean);
    return flags;
  }
  const int64_t number = json::to_integer(value).value_or(-1);
  return number == 0 || number == 1 ? json::Value(number == 1) : value;
}

std::optional<AttributeValue> take_attribute(RecordedCall& call, const AttributeParameter& parameter) {
  const bool is_boolean = std::holds_alternative<bool>(parameter.default_value) ||
                          std::holds_alternative<std::vector<bool>>(parameter.default_value);
  if (const auto value = is_boolean ? call.take_attribute(parameter.name) : std::nullopt) {
    call.set_attribute(parameter.name, as_boolean(*value));
  }
  return call.read_attribute(parameter.name, [&](const json::Node& node) { return read_attribute(node, parameter); });
}

void take_attributes(RecordedCall& call, Case& request) {
  const Signature& signature = request.op->signature;
  std::vector<std::string> defaults;
  for (const AttributeParameter& parameter : signature.attributes) {
    const bool is_given = request.attributes.emplace_back(take_attribute(call, parameter)).has_value();
    if (is_given || parameter.required || std::ranges::count(call.implied, parameter.name) > 0) continue;
    defaults.push_back(
        fmt::format("{}={}", parameter.name, json::to_bare_text(attribute_json(parameter.default_value))));
  }
  if (!defaults.empty()) call.notes.push_back(fmt::format("not recorded, so at the default: {}", join(defaults, ", ")));
  for (const auto& [name, value] : call.attributes) {
    if (!value.is_null()) {
      call.notes.push_back(fmt::format("{} is left out, being no attribute of {}", in_quotes(name), request.op->name));
    }
  }
}

KernelMatch match_related(const Catalogue& operators, std::string_view folded) {
  for (const Operator* op : operators) {
    const auto related = std::ranges::find(op->related_kernels, folded, fold_name);
    if (related != op->related_kernels.end()) return {.op = op, .related = *related};
  }
  return {};
}

}  // namespace

KernelMatch match_kernel(const Catalogue& operators, std::string_view kernel) {
  // Related kernels are searched first, because CANN's kernel MatMul is not the operator Matmul.
  const std::string folded = fold_name(kernel);
  if (const KernelMatch match = match_related(operators, folded); match.op != nullptr) return match;
  const Operator* same = operators.find(kernel);
  std::string_view plain = folded;
  if (same != nullptr || !drop_prefix(plain, "batch")) return {.op = same};
  KernelMatch match = match_related(operators, plain);
  match.is_batched = true;
  return match;
}

json::Value case_of_call(RecordedCall call, const KernelMatch& match, const Profile* profile) {
  const Operator& op = *match.op;
  if (!names_tensors_by_position(op.signature)) {
    throw NoCase("its tensors cannot be named by position, as the operator has a list of them or no OpDef");
  }
  Case request;
  request.op = &op;
  request.platform = resolve_platform(profile, {}, op, request.assumed);
  if (profile != nullptr) {
    require_meant_for(call.socs, request.platform);
  } else if (!call.socs.empty()) {
    call.notes.push_back(fmt::format("its soc_series is {}", join(call.socs, ", ")));
  }
  if (!match.is_same()) {
    call.notes.insert(call.notes.begin(), fmt::format("made from the kernel {}{}, whose tiling is not that of this {}",
                                                      match.is_batched ? "Batch" : "", match.related, op.name));
  }
  require_inputs(call, op.signature);
  if (!call.records_attributes) drop_placeholders(call, op.signature);
  call.is_batched = match.is_batched;
  op.translate_call(call);
  drop_rare_formats(call, op);

  request.inputs = by_position(call.inputs, op.signature.inputs, op);
  request.outputs = by_position(call.outputs, op.signature.outputs, op);
  take_constants(call, request);
  take_attributes(call, request);
  json::Object object = json::Node(case_json(request)).object();
  if (profile == nullptr) std::erase_if(object, [](const json::Member& member) { return member.key == "platform"; });
  call.notes.erase(std::ranges::unique(call.notes).begin(), call.notes.end());
  if (!call.notes.empty()) object.emplace_back("note", join(call.notes, "; "));
  return object;
}

}  // namespace tilecalc
