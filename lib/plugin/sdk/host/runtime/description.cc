#include "json.h"
#include "registry.h"

namespace tilecalc_host {
namespace {

/// A plain struct is described by its marker's address, which tilecalc resolves through the debug information.
std::string DescribeStruct(const ListedStruct& listed) {
  if (listed.describe != nullptr) return listed.describe();
  return JsonObject({{"marker", Json(reinterpret_cast<uintptr_t>(listed.marker))}});
}

std::string DescribeLabel(const std::pair<const char*, const StructEntry*>& label) {
  return JsonObject({{"label", Json(label.first)}, {"struct", Json(label.second->number)}});
}

// The bounds are written as strings, because they may not fit a signed integer.
std::string DescribeRange(const std::pair<uint64_t, uint64_t>& range) {
  return Json(std::vector{Json(range.first), Json(range.second)});
}

// The bits are written, so that no digit is lost.
std::string DescribeInitialValue(const ops::ScalarVar& scalar) {
  int64_t bits = 0;
  std::memcpy(&bits, &scalar.value, sizeof bits);
  return Json(bits);
}

std::string DescribeKeyParameter(const KeyParameter& parameter) {
  return JsonObject({{"name", Json(parameter.name)},
                     {"bits", Json(parameter.bits)},
                     {"is_type", Json(parameter.is_type)},
                     {"ranges", parameter.is_listed ? JsonList(parameter.ranges, DescribeRange) : "null"}});
}

std::string DescribeKeys(const ListedKeys& list) {
  return JsonObject({{"op", Json(list.op)}, {"parameters", JsonList(list.parameters, DescribeKeyParameter)}});
}

}  // namespace

const char* Describer::DescribePlugin() {
  static const std::string kDescription =
      JsonObject({{"operators", JsonList(Registry::Get().operators, DescribeOperator)},
                  {"structs", JsonList(Registry::Get().structs, DescribeStruct)},
                  {"own_structs", Json(Registry::Get().own_structs)},
                  {"labels", JsonList(Registry::Get().labels, DescribeLabel)},
                  {"key_lists", JsonList(Registry::Get().key_lists, DescribeKeys)},
                  {"takes_settings", Json(true)},
                  {"left_out", kLeftOut},
                  {"kernel", kKernel},
                  {"cube_operators", kCubeOperators}});
  return kDescription.c_str();
}

std::string Describer::DescribeOperator(Implementation& op) {
  std::string described = "null";
  if (op.define != nullptr) {
    const ops::OpDef definition = op.define(op.name.c_str());
    described = DescribeDefinition(definition);
    op.keeps_absent_inputs = op.tile == nullptr;
    if (op.tile == nullptr) op.tile = definition.core_.tile_;
    if (op.infer_shapes == nullptr) op.infer_shapes = definition.infer_shapes_;
    if (op.infer_types == nullptr) op.infer_types = definition.infer_types_;
  }
  return JsonObject({{"name", Json(op.name)},
                     {"tiles", Json(op.tile != nullptr)},
                     {"infers_shapes", Json(op.infer_shapes != nullptr)},
                     {"definition", described},
                     {"inputs_with_values", Json(op.inputs_with_values)},
                     {"private_attributes", JsonList(op.private_attributes, DescribeAttribute)}});
}

std::string Describer::DescribeDefinition(const ops::OpDef& definition) {
  const auto describe_config = [](const auto& config) {
    return JsonObject({{"soc", Json(config.first)},
                       {"ports", DescribePorts(config.second)},
                       {"kernel_file", Json(config.second.kernel_file_)},
                       {"kernel_entry", Json(config.second.kernel_entry_)}});
  };
  return JsonObject({{"ports", DescribePorts(definition)},
                     {"attributes", JsonList(definition.attributes_, DescribeAttribute)},
                     {"configs", JsonList(definition.core_.configs_, describe_config)}});
}

std::string Describer::DescribePorts(const Ports& ports) {
  return JsonObject(
      {{"inputs", JsonList(ports.inputs_, DescribePort)}, {"outputs", JsonList(ports.outputs_, DescribePort)}});
}

std::string Describer::DescribePort(const ops::OpParamDef& port) {
  return JsonObject({{"name", Json(port.name_)},
                     {"required", Json(port.option_ == ops::REQUIRED)},
                     {"is_list", Json(port.option_ == ops::DYNAMIC)},
                     {"types", Json(port.types_)},
                     {"types_are_set", Json(port.types_are_set_)},
                     {"formats", Json(port.formats_)},
                     {"needs_values", Json(port.needs_values_)},
                     {"type_from", Json(port.type_from_)},
                     {"format_from", Json(port.format_from_)},
                     {"is_shaped_by_kernel", Json(port.is_shaped_by_kernel_)},
                     {"initial_values", JsonList(port.initial_values_, DescribeInitialValue)}});
}

std::string Describer::DescribeAttribute(const ops::OpAttrDef& attribute) {
  return JsonObject({{"name", Json(attribute.name_)},
                     {"required", Json(attribute.required_)},
                     {"type", Json(attribute.type_)},
                     {"default", attribute.default_json_}});
}

}  // namespace tilecalc_host
