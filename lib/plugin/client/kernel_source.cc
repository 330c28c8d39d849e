#include <algorithm>
#include <array>
#include <cctype>
#include <set>

#include "lib/model/fields.h"
#include "lib/plugin/client/kernel_call.h"

namespace tilecalc::plugin {
namespace {

constexpr auto kTypesOf950 = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"hifloat8", "hifloat8_t"},
    {"float8_e4m3fn", "fp8_e4m3fn_t"},
    {"float8_e5m2", "fp8_e5m2_t"},
    {"float8_e8m0", "fp8_e8m0_t"},
    {"float4_e2m1", "fp4x2_e2m1_t"},
    {"float4_e1m2", "fp4x2_e1m2_t"},
    {"complex32", "complex32"},
    {"complex64", "complex64"},
});

/// A type that the chip lacks is passed as an integer of its size.
std::string kernel_type_of(Dtype dtype, Soc soc) {
  const std::string_view name = to_text(dtype);
  for (const auto& [given, type] : kTypesOf950) {
    if (soc == Soc::kAscend950 && name == given) return std::string(type);
  }
  if (dtype == Dtype::kFloat32) return "float";
  if (dtype == Dtype::kFloat16) return "half";
  if (dtype == Dtype::kFloat64) return "double";
  if (dtype == Dtype::kBool) return "bool";
  if (name == "int4") return "int4b_t";
  if (dtype == Dtype::kBfloat16 || is_integer(dtype)) return fmt::format("{}_t", name);
  return fmt::format("uint{}_t", std::clamp<int64_t>(element_bits(dtype), 8, 64));
}

std::string port_macros(std::string name, const TensorType& type, Soc soc) {
  std::ranges::transform(name, name.begin(),
                         [](unsigned char letter) { return std::isalnum(letter) != 0 ? std::toupper(letter) : '_'; });
  return fmt::format("#define DTYPE_{0} {1}\n#define ORIG_DTYPE_{0} {2}\n#define FORMAT_{0} {3}\n", name,
                     kernel_type_of(type.dtype, soc), cann_number(type.dtype), cann_number(type.format));
}

/// CANN gives the kernel a plain struct for each class of the host's macros. A struct starts and ends at a multiple of
/// 8 bytes. Those of the library may be declared already.
void declare_struct(const std::string& name, const std::vector<Field>& fields, std::set<std::string>& declared,
                    std::string& text) {
  if (!declared.insert(name).second) return;
  std::string members;
  bool follows_struct = false;
  for (const Field& field : fields) {
    const bool is_struct = field.type == FieldType::kStruct;
    members += std::exchange(follows_struct, is_struct) || is_struct ? "  alignas(8) " : "  ";
    if (is_struct) {
      declare_struct(field.struct_name, field.members, declared, text);
      members += fmt::format("{} {};\n", field.struct_name, field.name);
    } else if (field.type == FieldType::kArray) {
      members += fmt::format("{} {}[{}];\n", type_text(field.members.front()), field.name, field.length);
    } else {
      members += fmt::format("{} {};\n", type_text(field), field.name);
    }
  }
  text += fmt::format("#ifndef TILECALC_HAS_TWIN_{0}\nstruct alignas(8) {0} {{\n{1}}};\n#endif\n", name, members);
}

std::string tiling_structs(const KernelCall& call, const Structs& structs) {
  const std::vector<const StructDescription*> classes = structs.registered_classes(call.op.name, call.plan.key);
  if (classes.empty()) return {};
  std::string text = "#include \"kernel_tiling/kernel_tiling.h\"\n";
  std::set<std::string> declared;
  for (const StructDescription* each : classes) declare_struct(each->name, each->layout.fields, declared, text);
  return fmt::format("{}using TilecalcTiling = {};\n", text, classes.front()->name);
}

std::string template_arguments(const KernelCall& call, const Structs& structs) {
  const std::vector<KeyParameter>* parameters = structs.key_parameters(call.op.name);
  if (parameters == nullptr) return {};
  std::vector<std::string> arguments;
  for (const TemplateArgument& argument : structs.unpack(call.op.name, call.plan.key)) {
    const std::optional<Dtype> dtype =
        (*parameters)[arguments.size()].is_type ? dtype_numbered(argument.value) : std::nullopt;
    if (!argument.meaning.empty()) {
      throw NotRun(
          fmt::format("the key {} has no kernel: its {} is {}", call.plan.key, argument.name, argument.meaning),
          "having a key without a kernel");
    }
    arguments.push_back(dtype ? kernel_type_of(*dtype, call.request.platform.soc) : std::to_string(argument.value));
  }
  return fmt::format("<{}>", join(arguments, ", "));
}

/// `key_selections.h` reads these.
std::string key_arguments(const KernelCall& call, const Structs& structs) {
  std::string text = "#define TILECALC_KEY_ARGUMENTS ";
  if (structs.key_parameters(call.op.name) == nullptr) return text + '\n';
  for (const TemplateArgument& argument : structs.unpack(call.op.name, call.plan.key)) {
    text += fmt::format("{{\"{}\", {}}}, ", argument.name, static_cast<int64_t>(argument.value));
  }
  return text + '\n';
}

}  // namespace

std::string macros_for(const KernelCall& call) {
  const Soc soc = call.request.platform.soc;
  std::string text = fmt::format("#include \"tilecalc/ports.h\"\n#define TILING_KEY_VAR {}UL\n", call.plan.key);
  // This is the mode that CANN builds an operator in, unless its configuration names the other.
  text += "#if !defined(HIGH_PERFORMANCE) && !defined(HIGH_PRECISION)\n#define HIGH_PERFORMANCE 1\n#endif\n";
  for (const Slot& slot : call.slots.inputs) {
    if (slot.count > 0) text += port_macros(slot.port->name, call.binding.inputs[slot.first], soc);
  }
  for (const Slot& slot : call.slots.outputs) {
    const bool is_in_place = index_of(call.slots.variant.ports.inputs, slot.port->name).has_value();
    if (slot.count > 0) {
      text += port_macros(slot.port->name + (is_in_place ? "_ref" : ""), call.result.outputs[slot.first].type, soc);
    }
  }
  return text;
}

std::string entry_source(const KernelCall& call, const Structs& structs, const KernelEntry& entry) {
  std::vector<std::string> arguments;
  const size_t count = prepare_launch(call).launch.arguments.size() + 2;  // the workspace and the tiling follow
  while (arguments.size() < count) arguments.push_back(fmt::format("arguments[{}]", arguments.size()));
  // A kernel that names its own struct gets none, since that may have the name of the host's class.
  return fmt::format(
      "{}{}{}{}#include \"{}\"\n"
      "extern \"C\" [[gnu::visibility(\"default\")]] void tilecalc_entry(uint8_t* const* arguments) {{\n  "
      "tilecalc_kernel::DeclareSelectedType();\n  {}{}({});\n}}\n",
      macros_for(call), key_arguments(call, structs), entry.macros,
      entry.names_its_struct ? "" : tiling_structs(call, structs), entry.source.string(), entry.name,
      entry.is_template ? template_arguments(call, structs) : "", join(arguments, ", "));
}

}  // namespace tilecalc::plugin
