#include <array>

#include "app/common/reproduce.h"
#include "app/common/text_layout.h"
#include "lib/base/json/write.h"
#include "lib/formats/cases/case_writer.h"

namespace tilecalc::app {
namespace {

std::string_view kind_of(const Operator& op) { return op.kind == CoreKind::kCube ? "cube" : "vector"; }

std::string_view type_of(const AttributeParameter& attribute) {
  constexpr auto kTypes =
      std::to_array<std::string_view>({"int64", "float32", "bool", "format", "bool list", "int64 list", "string",
                                       "float32 list", "list of int64 lists"});
  static_assert(kTypes.size() == std::variant_size_v<AttributeValue>);
  return kTypes.at(attribute.default_value.index());
}

json::Array tensors_json(const std::vector<TensorParameter>& parameters) {
  json::Array list;
  for (const TensorParameter& parameter : parameters) {
    json::Value& object = list.emplace_back();
    object.add("name", parameter.name);
    object.add("optional", parameter.optional);
    if (parameter.position) object.add("list", true);
    object.add("help", parameter.help);
  }
  return list;
}

json::Value operator_json(const Operator& op) {
  json::Array attributes;
  for (const AttributeParameter& attribute : op.signature.attributes) {
    json::Value& object = attributes.emplace_back();
    object.add("name", attribute.name);
    object.add("type", type_of(attribute));
    object.add("default", attribute.required ? json::Value() : attribute_json(attribute.default_value));
    object.add("help", attribute.help);
  }
  json::Array strategies;
  for (const Strategy* strategy : op.strategies) strategies.emplace_back(strategy->name);
  json::Array codes;
  for (const Hazard hazard : op.hazards) codes.emplace_back(to_text(hazard));

  json::Value object;
  object.add("op", op.name);
  object.add("summary", op.summary);
  object.add("kind", kind_of(op));
  object.add("home_part", op.home_part);
  object.add("inputs", tensors_json(op.signature.inputs));
  object.add("attrs", std::move(attributes));
  object.add("outputs", tensors_json(op.signature.outputs));
  object.add("strategies", std::move(strategies));
  object.add("warnings", std::move(codes));
  op.cann_revision.empty() ? object.add("source", op.source) : object.add("cann_revision", op.cann_revision);
  object.add("example", op.example);
  return object;
}

std::string operator_text(const Operator& op, const Console& console) {
  std::string text = fmt::format("{}: {}\nA {} operator, on {} unless a platform is given.\n",
                                 console.styled(Style::kHeading, op.name), op.summary, kind_of(op), op.home_part);
  const auto add_section = [&](std::string_view heading, const auto& items, const auto& row_of) {
    if (items.empty()) return;
    std::vector<Row> rows;
    rows.reserve(items.size());
    for (const auto& item : items) rows.push_back(row_of(item));
    text += fmt::format("\n{}\n{}", console.styled(Style::kHeading, heading), table_text(rows, "  "));
  };
  const auto tensor_row = [](const TensorParameter& tensor) {
    return Row{std::string(tensor.name), fmt::format("{}{}", tensor.optional ? "optional: " : "", tensor.help)};
  };
  if (op.signature.is_open) {
    text += "It has no OpDef, so a case's inputs, outputs and attributes count in the order written.\n";
  }
  add_section("Inputs", op.signature.inputs, tensor_row);
  add_section("Attributes", op.signature.attributes, [](const AttributeParameter& attribute) {
    const std::string value = json::to_bare_text(attribute_json(attribute.default_value));
    return Row{std::string(attribute.name), std::string(type_of(attribute)),
               attribute.required ? "required" : "default " + value, std::string(attribute.help)};
  });
  add_section("Outputs", op.signature.outputs, tensor_row);
  add_section(fmt::format("Strategies, {}", op.strategies_note), op.strategies, [](const Strategy* strategy) {
    return Row{std::string(strategy->name), std::string(strategy->summary)};
  });
  add_section("Warnings", op.hazards,
              [](Hazard hazard) { return Row{std::string(to_text(hazard)), std::string(meaning_of(hazard))}; });
  if (!op.cann_revision.empty()) text += fmt::format("\nFollows {}.\n", op.cann_revision);
  return text + fmt::format("\nExample: tilecalc tile {}{}\n", op.example, loading_flags_of(op));
}

ExitCode list_ops(const ListOptions& options, const Context& context) {
  Console& console = context.console;
  const Catalogue& operators = context.operators;
  // A whole repository would take an hour to build, so its operators are only named.
  if (!options.name && operators.unbuilt().size() == 1) operators.find(std::string(operators.unbuilt().front().name));
  if (options.name) {
    const Operator* op = operators.find(*options.name);
    if (op == nullptr) throw Error(operators.unknown(*options.name));
    console.print(options.json ? json::to_line(operator_json(*op)) + '\n' : operator_text(*op, console));
  } else if (options.json) {
    for (const Operator* op : operators) console.print(json::to_line(operator_json(*op)) + '\n');
    for (const UnbuiltOperator& op : operators.unbuilt()) {
      console.print(json::to_line(json::Object{{"name", op.name}, {"summary", op.summary}, {"built", false}}) + '\n');
    }
  } else {
    std::vector<Row> rows;
    for (const Operator* op : operators) rows.push_back({std::string(op->name), std::string(op->summary)});
    for (const UnbuiltOperator& op : operators.unbuilt()) rows.push_back({op.name, op.summary});
    console.print(table_text(rows));
  }
  return ExitCode::kFine;
}

void add_flags(Flags& flags, Context& /*context*/, ListOptions& options) {
  add_list_flags(flags, "An operator", options);
}

}  // namespace

Action ops_command(Flags& flags, Context& context) { return declare_command(flags, context, add_flags, list_ops); }

}  // namespace tilecalc::app
