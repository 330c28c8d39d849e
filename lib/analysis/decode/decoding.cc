#include "lib/analysis/decode/decoding.h"

#include <algorithm>

#include "lib/base/json/write.h"
#include "lib/formats/cases/tensor_lists.h"
#include "lib/formats/cases/tensor_reader.h"

namespace tilecalc {
namespace {

using json::or_null;

json::Value tensor_json(const LoggedTensor& tensor) {
  const auto dtype = parse_dtype(tensor.dtype);
  const auto format = parse_format(tensor.format);
  json::Value object;
  object.add("shape", split_extents(tensor.shape));
  object.add("dtype", dtype ? to_text(*dtype) : tensor.dtype);
  object.add("format", format ? to_text(*format) : tensor.format);
  return object;
}

/// Returns an object by name, as in a case, or an array if `parameters` is null.
json::Value tensors_json(const LoggedTensors& tensors, const std::vector<TensorParameter>* parameters) {
  json::Array list;
  json::Object named;
  for (const auto& [index, tensor] : tensors) {
    const bool has_name = parameters != nullptr && index < parameters->size();
    list.push_back(tensor_json(tensor));
    named.emplace_back(has_name ? std::string((*parameters)[index].name) : std::to_string(index), list.back());
  }
  return parameters != nullptr ? json::Value(named) : json::Value(list);
}

json::Value or_null(const std::string& text) { return text.empty() ? json::Value() : json::Value(text); }

void add_causes(json::Value& object, const Fault& fault) {
  if (fault.kernel_name) object.add("kernel", *fault.kernel_name);
  json::Array errors;
  for (const CoreError& error : fault.core_errors) {
    errors.emplace_back(json::Object{{"kind", or_null(error.kind)},
                                     {"core", or_null(error.core)},
                                     {"block", or_null(error.block)},
                                     {"code", or_null(error.code)},
                                     {"text", or_null(error.text)}});
  }
  if (!errors.empty()) object.add("core_errors", std::move(errors));
  if (const auto& refusal = fault.refusal) {
    object.add("refusal", json::Object{{"message", or_null(refusal->message)},
                                       {"function", or_null(refusal->function)},
                                       {"file", or_null(refusal->file)},
                                       {"line", or_null(refusal->line)}});
  }
  if (const auto& overflow = fault.overflow) {
    object.add(
        "overflow",
        json::Object{{"memory", overflow->memory}, {"needed", overflow->needed}, {"available", overflow->available}});
  }
}

void add_fault(json::Value& object, const Fault& fault, const Operator* op) {
  object.add("block_dim", or_null(fault.block_dim));
  const bool has_names = op != nullptr && names_tensors_by_position(op->signature);
  object.add("inputs", tensors_json(fault.inputs, has_names ? &op->signature.inputs : nullptr));
  object.add("outputs", tensors_json(fault.outputs, has_names ? &op->signature.outputs : nullptr));
}

}  // namespace

void Decoding::choose_struct(const Plan* expected) {
  const TilingStruct found = op->struct_for(key, bytes ? std::optional(bytes->size()) : std::nullopt, expected, notes);
  strategy = found.strategy;
  layout = found.layout;
}

void Decoding::note_size() {
  if (layout == nullptr || layout->is_raw || !bytes || bytes->size() == layout->size) return;
  if (bytes->size() < layout->size) {
    notes.push_back(
        fmt::format("the data is short: it ends after {} of the struct's {} bytes, and the later fields are unknown",
                    bytes->size(), layout->size));
  } else {
    notes.push_back(fmt::format("the data runs on for {} after the struct's {}",
                                count_of(static_cast<int64_t>(bytes->size() - layout->size), "byte"), layout->size));
  }
}

std::vector<TemplateArgument> Decoding::template_arguments() const {
  return key && op != nullptr ? op->template_arguments(*key) : std::vector<TemplateArgument>();
}

std::vector<Difference> Decoding::differences_from(const Operator& expected_op, const Plan& plan) const {
  if (op == nullptr || op->name != expected_op.name) {
    return {{.key = "op", .expected = expected_op.name, .actual = op_name}};
  }
  json::Value wanted;
  json::Value found;
  const auto compare = [&](std::string_view name, json::Value expected, json::Value actual) {
    wanted.add(name, std::move(expected));
    found.add(name, std::move(actual));
  };
  if (strategy != nullptr) compare("strategy", plan.strategy->name, strategy->name);
  compare("tiling_key", plan.key, key.value_or(plan.key));
  if (fault != nullptr && fault->block_dim > 0) compare("block_dim", plan.block_dim, or_null(fault->block_dim));
  if (bytes && layout == &plan.data.layout()) {
    // Both are cut to the same length, so that the fields beyond the data are null in both.
    const size_t known = std::min(bytes->size(), plan.data.bytes().size());
    compare("tiling_data", tiling_json(*layout, plan.data.bytes().first(known)),
            tiling_json(*layout, std::span(*bytes).first(known)));
  }
  const auto holds_field = [&] {
    return json::to_line(tiling_json(*layout, bytes.value_or(Bytes()))) != json::to_line(tiling_json(*layout, {}));
  };
  if (!key && found.find("block_dim") == nullptr && (layout == nullptr || !holds_field())) {
    return {{.key = "tiling_key", .expected = plan.key, .actual = {}}};
  }
  return differences(json::Node(wanted), found);
}

json::Value decoding_json(const Decoding& decoding, WordForm form) {
  const Bytes bytes = decoding.bytes.value_or(Bytes());
  json::Value object;
  object.add("op", decoding.op_name.empty() ? json::Value() : json::Value(decoding.op_name));
  object.add("strategy", decoding.strategy != nullptr ? json::Value(decoding.strategy->name) : json::Value());
  object.add("tiling_key", or_null(decoding.key));
  json::Value& key = object.add("key", json::Object());
  for (const TemplateArgument& argument : decoding.template_arguments()) key.add(argument.name, argument.value);
  if (decoding.fault != nullptr) add_fault(object, *decoding.fault, decoding.op);
  object.add("tiling_data", decoding.layout != nullptr ? tiling_json(*decoding.layout, bytes) : json::Value());
  object.add("tiling_bytes", to_hex(bytes));
  if (decoding.layout == nullptr) object.add("words", json::array_of(words_of(bytes, form)));
  if (decoding.fault != nullptr && bytes.empty()) object.add("args", json::array_of(decoding.fault->arguments()));
  if (decoding.fault != nullptr) add_causes(object, *decoding.fault);
  if (!decoding.notes.empty()) object.add("notes", json::array_of(decoding.notes));
  return object;
}

}  // namespace tilecalc
