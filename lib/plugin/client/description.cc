#include "lib/plugin/client/description.h"

#include <algorithm>
#include <bit>
#include <functional>
#include <map>

#include "lib/base/json/parse.h"
#include "lib/base/numbers.h"
#include "lib/formats/cases/tensor_reader.h"
#include "lib/plugin/abi/interface.h"

namespace tilecalc::plugin {
namespace {

using json::Node;

template <class Read>
auto read_each(const Node& object, std::string_view key, Read read) {
  return read_items(object.require(key), read);
}

std::string text_at(const Node& object, std::string_view key) { return object.require(key).string(); }
bool flag_at(const Node& object, std::string_view key) { return object.require(key).boolean(); }

size_t size_at(const Node& object, std::string_view key) {
  const auto size = object.find(key);
  if (size && size->integer() < 0) size->fail_expecting("a size");
  return size ? size->integer() : 0;
}

Dtype read_dtype_number(const Node& number) {
  const auto dtype = dtype_numbered(number.integer());
  if (!dtype) number.fail_expecting("one of CANN's types");
  return *dtype;
}

Port read_port(const Node& port) {
  Port read{
      .name = text_at(port, "name"),
      .required = flag_at(port, "required"),
      .is_list = flag_at(port, "is_list"),
      .types = read_each(port, "types", read_dtype_number),
      .types_are_set = flag_at(port, "types_are_set"),
      .formats = read_each(port, "formats",
                           [](const Node& number) { return format_numbered(number.integer()).value_or(Format::kNd); }),
      .needs_values = flag_at(port, "needs_values"),
      .type_from = text_at(port, "type_from"),
      .format_from = text_at(port, "format_from")};
  if (!port.find("initial_values")) return read;
  read.is_shaped_by_kernel = flag_at(port, "is_shaped_by_kernel");
  read.initial_values =
      read_each(port, "initial_values", [](const Node& bits) { return std::bit_cast<double>(bits.integer()); });
  return read;
}

Ports read_ports(const Node& holder) {
  const Node ports = holder.require("ports");
  return {.inputs = read_each(ports, "inputs", read_port), .outputs = read_each(ports, "outputs", read_port)};
}

Attribute read_declared_attribute(const Node& attribute) {
  static const std::map<std::string_view, AttributeValue> specimens = {{"Int", int64_t{}},
                                                                       {"Float", 0.0F},
                                                                       {"Bool", false},
                                                                       {"String", std::string()},
                                                                       {"ListInt", Integers()},
                                                                       {"ListFloat", std::vector<float>()},
                                                                       {"ListBool", std::vector<bool>()},
                                                                       {"ListListInt", std::vector<Integers>()}};
  const auto specimen = specimens.find(text_at(attribute, "type"));
  if (specimen == specimens.end()) attribute.fail_expecting("one of CANN's types of attribute");
  return {.name = text_at(attribute, "name"),
          .required = flag_at(attribute, "required"),
          .default_value = read_attribute(attribute.require("default"),
                                          {.name = {}, .default_value = specimen->second, .help = {}})};
}

Config read_config(const Node& config) {
  Config read{.soc = parse_soc(text_at(config, "soc")), .ports = read_ports(config)};
  if (!config.find("kernel_file")) return read;
  read.kernel_file = text_at(config, "kernel_file");
  read.kernel_entry = text_at(config, "kernel_entry");
  return read;
}

std::vector<LeftOut> read_left_out(const Node& list, std::string_view op) {
  std::vector<LeftOut> left_out;
  for (const Node& entry : read_items(list, std::identity())) {
    if (text_at(entry, "op") != op) continue;
    LeftOut& own = left_out.emplace_back(LeftOut{.folder = text_at(entry, "folder"), .socs = {}});
    for (const std::string& name : read_each(entry, "socs", &Node::string)) {
      if (const auto soc = parse_soc(name)) own.socs.push_back(*soc);
    }
  }
  return left_out;
}

OperatorDescription read_operator(const Node& node, uint32_t number, const Node& root) {
  OperatorDescription op{.name = text_at(node, "name"), .number = number};
  if (const auto definition = node.find("definition")) {
    op.has_definition = true;
    op.ports = read_ports(*definition);
    op.attributes = read_each(*definition, "attributes", read_declared_attribute);
    op.configs = read_each(*definition, "configs", read_config);
  }
  for (Attribute& attribute : read_each(node, "private_attributes", read_declared_attribute)) {
    while (index_of(op.attributes, attribute.name)) attribute.name += '_';  // a private attribute may repeat a name
    op.attributes.push_back(std::move(attribute));
  }
  op.inputs_with_values = read_integers(node.require("inputs_with_values"));
  op.left_out = read_left_out(root.require("left_out"), op.name);
  if (const auto cube_operators = root.find("cube_operators")) {
    op.is_cube = std::ranges::count(read_items(*cube_operators, &Node::string), op.name) > 0;
    op.takes_caller = true;
  }
  op.takes_settings = root.find("takes_settings").has_value();
  return op;
}

std::vector<Field> read_fields(const Node& holder, size_t start);

Field read_field(std::string name, const Node& type, size_t offset) {
  constexpr std::string_view kKinds = "iufbsa";  // in the order of `FieldType`
  const size_t kind = kKinds.find(text_at(type, "kind"));
  if (kind == std::string_view::npos) type.fail_expecting("a kind of field");
  Field field{.name = std::move(name),
              .type = static_cast<FieldType>(kind),
              .offset = offset,
              .size = size_at(type, "size"),
              .length = size_at(type, "length"),
              .first_bit = size_at(type, "first_bit"),
              .bits = size_at(type, "bits")};
  if (field.type == FieldType::kStruct) {
    field.members = read_fields(type, offset);
    if (type.find("name")) field.struct_name = text_at(type, "name");
  } else if (field.type == FieldType::kArray) {
    field.members = {read_field({}, type.require("item"), offset)};
  } else if (field.size == 0 || field.size > sizeof(uint64_t)) {
    // A field that the tiling macros declare may have any type, such as a struct. It is then shown as bytes.
    const Field byte{.name = {}, .type = FieldType::kUnsigned, .offset = offset, .size = 1};
    field = {.name = field.name,
             .type = FieldType::kArray,
             .offset = offset,
             .size = field.size,
             .members = {byte},
             .length = field.size};
  }
  return field;
}

std::vector<Field> read_fields(const Node& holder, size_t start) {
  std::vector<Field> fields;
  for (const Node& field : read_each(holder, "fields", std::identity())) {
    // A member may hide a base class's member of the same name, and a JSON object cannot have both.
    std::string name = text_at(field, "name");
    while (index_of(fields, name)) name += '_';
    fields.push_back(read_field(std::move(name), field.require("type"), start + size_at(field, "offset")));
  }
  return fields;
}

StructDescription read_struct(const Node& node) {
  if (node.value().is_null() || size_at(node, "size") > TILECALC_DATA_CAPACITY) {
    return {.name = {}, .layout = {.size = 0, .fields = {}, .is_raw = true}, .is_plain = true};
  }
  return {.name = text_at(node, "name"),
          .layout = {.size = size_at(node, "size"), .fields = read_fields(node, 0)},
          .is_plain = node.find("is_plain").has_value()};
}

std::pair<uint64_t, uint64_t> read_range(const Node& range) {
  const auto ends = read_items(range, [](const Node& end) { return parse_unsigned(end.string()).value_or(0); });
  if (ends.size() != 2) range.fail_expecting("two ends");
  return {ends[0], ends[1]};
}

KeyParameter read_key_parameter(const Node& node) {
  KeyParameter parameter{.name = text_at(node, "name"), .bits = size_at(node, "bits"), .ranges = {}};
  if (const auto ranges = node.find("ranges")) parameter.ranges = read_items(*ranges, read_range);
  parameter.is_type = node.find("is_type") && flag_at(node, "is_type");
  return parameter;
}

Description read_root(const Node& root) {
  Description description;
  uint32_t number = 0;
  for (const Node& op : read_each(root, "operators", std::identity())) {
    if (flag_at(op, "tiles")) description.operators.push_back(read_operator(op, number, root));
    ++number;
  }
  description.structs = read_each(root, "structs", read_struct);
  description.own_structs = description.structs.size();
  if (root.find("own_structs")) {
    description.own_structs = std::min(size_at(root, "own_structs"), description.own_structs);
  }
  description.labels = read_each(root, "labels", [&](const Node& label) {
    const size_t index = size_at(label, "struct") - 1;
    if (index >= description.structs.size()) label.fail_expecting("a listed struct");
    return Label{.text = text_at(label, "label"), .struct_index = index};
  });
  description.key_lists = read_each(root, "key_lists", [](const Node& list) {
    return KeyList{.op = text_at(list, "op"), .parameters = read_each(list, "parameters", read_key_parameter)};
  });
  if (const auto kernel = root.find("kernel")) {
    const auto texts = [&](std::string_view key) { return read_each(*kernel, key, &Node::string); };
    description.kernel = {.folders = texts("folders"),
                          .options = {.include_folders = texts("include_folders"),
                                      .definitions = texts("definitions"),
                                      .with = texts("with"),
                                      .kernel = text_at(*kernel, "file")}};
  }
  return description;
}

}  // namespace

Description read_description(std::string_view text) {
  try {
    const json::Value root = json::parse(text);
    if (const auto error = Node(root).find("error")) throw Error(error->string());
    return read_root(Node(root));
  } catch (const json::LineError& error) {
    fail("the plugin's account of itself cannot be read: {}", error.what());
  }
}

}  // namespace tilecalc::plugin
