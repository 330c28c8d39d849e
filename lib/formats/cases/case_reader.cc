#include "lib/formats/cases/case_reader.h"

#include <array>

#include "lib/base/characters.h"
#include "lib/base/files/input_guard.h"
#include "lib/base/json/parse.h"
#include "lib/formats/cases/call_settings.h"
#include "lib/formats/cases/edits.h"
#include "lib/formats/cases/tensor_lists.h"
#include "lib/formats/cases/tensor_reader.h"
#include "lib/formats/platforms/parts.h"
#include "lib/formats/tensors/foreign_formats.h"
#include "lib/formats/tensors/npy.h"
#include "lib/formats/tensors/tensor_values.h"

namespace tilecalc {
namespace {

std::optional<json::Node> given_for(const json::Node& list, const AttributeParameter& parameter) {
  return list.find_even_null(parameter.name);
}

std::optional<json::Node> given_for(const json::Node& list, const TensorParameter& parameter) {
  const json::Value* tensor = find_tensor(list.value(), parameter);
  return tensor != nullptr ? std::optional(list.at(*tensor)) : std::nullopt;
}

/// Reads the object at `key` into one optional for each parameter. A fitted signature has checked the names already.
template <class Parameter, class Read>
auto read_list(const json::Node& object, std::string_view key, std::string_view kind,
               const std::vector<Parameter>& parameters, bool is_fitted, Read read) {
  std::vector<std::optional<decltype(read(object, parameters.front()))>> given(parameters.size());
  if (const auto list = object.find(key)) {
    if (!is_fitted) list->allow_only(names_of(parameters), kind);
    for (size_t index = 0; index < parameters.size(); ++index) {
      if (const auto node = given_for(*list, parameters[index])) given[index] = read(*node, parameters[index]);
    }
  }
  return given;
}

void attach_files(const std::vector<TensorFile>& files, std::string_view flag, std::string_view kind,
                  const std::vector<TensorParameter>& parameters, GivenTensors& tensors) {
  for (const auto& [name, path] : files) {
    const auto index = index_of(parameters, name);
    if (!index) fail("{}: {}", flag, unknown_name(kind, name, names_of(parameters)));
    GivenTensor tensor = tensors[*index].value_or(GivenTensor());
    tensor.data.reset();
    tensor.file = path;
    tensors[*index] = std::move(tensor);
  }
}

void protect_files_of(const GivenTensors& tensors) {
  for (const auto& tensor : tensors) {
    if (tensor && !tensor->file.empty()) protect_input(tensor->file);
  }
}

/// This only saves a build for another chip, so a platform in a file is not read, and errors wait for the real reading.
std::optional<Soc> likely_soc_of(const json::Node& object) {
  const json::Value& value = object.value();
  for (const std::string_view path : {"platform.soc", "platform.base", "platform"}) {
    const json::Value* name = value.find_path(path);
    if (name == nullptr || !name->is<std::string>()) continue;
    const std::string& text = *name->get_if<std::string>();
    const Platform* part = find_part(text);
    return part != nullptr ? part->soc : parse_soc(text);
  }
  return std::nullopt;
}

void check_annotations(const json::Node& object) {
  if (const auto note = object.find("note")) note->string();
  if (const auto expect = object.find("expect")) expect->object();
  if (const auto profile = object.find("profile")) {
    profile->allow_only(std::to_array<std::string_view>({"launches", "total_us", "block_dim"}));
    if (const auto launches = profile->find("launches")) launches->integer();
    if (const auto total = profile->find("total_us")) total->real();
    if (const auto block_dim = profile->find("block_dim")) block_dim->integer();
  }
}

/// Visits the inputs that are present, and names the input in any error.
template <class Request, class Visit>
void for_each_input(Request& request, Visit visit) {
  for (size_t index = 0; index < request.inputs.size(); ++index) {
    const std::string_view name = request.op->signature.inputs[index].name;
    try {
      if (auto& given = request.inputs[index]) visit(name, *given);
    } catch (const Error& error) {
      fail("inputs.{}: {}", name, error.what());
    }
  }
}

Shape flat_shape_of(const std::string& path, Dtype dtype) {
  InputFile file = InputFile::open_regular(path);
  refuse_foreign_format(file);
  const int64_t size = file.size().value_or(0);
  if (element_size(dtype) == 0) fail("the size of {} does not tell the shape of {} values", file.name(), dtype);
  if (size % element_size(dtype) != 0) {
    fail("{} has {} bytes, which is not a whole number of {} values", file.name(), size, dtype);
  }
  return {size / element_size(dtype)};
}

}  // namespace

Case CaseReader::read(const json::Node& object, const std::string& origin, CaseForm form) {
  Case request = read_unfinished(object, operator_of(object), origin);
  try {
    take_types_from_files(request);
    if (form == CaseForm::kShorthand) fill_in_shorthand(request);
    require_types(request);
  } catch (const Error& error) {
    throw json::LineError(object.find("inputs").value_or(object).value().line(), error.what());
  }
  return request;
}

const Operator& CaseReader::operator_of(const json::Node& object) const {
  constexpr auto kKeys = std::to_array<std::string_view>({"op", "inputs", "attrs", "platform", "outputs", "caller",
                                                          "tiling_only", "deterministic", "compile_info",
                                                          "compile_info_bytes", "by_position", "reference", "tiling",
                                                          "assert", "name", "note", "profile", "expect", "$schema"});
  if (!object.value().is<json::Object>()) object.fail_expecting("a case, which is an object");
  object.require_unique_keys();
  object.allow_only(kKeys);
  const json::Node name = object.require("op");
  const Operator* op =
      operators_.find(name.string(), operators_.unbuilt().empty() ? std::nullopt : likely_soc_of(object));
  if (op == nullptr) name.fail(operators_.unknown(name.string()));
  return op->fitted_to(object);
}

Case CaseReader::read_unfinished(const json::Node& object, const Operator& op, const std::string& origin) {
  Case request;
  request.op = &op;
  request.wants_log = overrides_.wants_log;
  request.call = read_call_settings(object);
  if (overrides_.caller) request.call.caller = overrides_.caller;
  if (overrides_.tiling_only) request.call.tiling_only = true;
  if (overrides_.deterministic) request.call.deterministic = 1;
  check_annotations(object);
  if (const auto node = object.find("reference")) {
    if (node->string().empty()) node->fail_expecting("a Python file, or retile");
    request.reference = node->string() == kRetile ? node->string() : path_from(origin, node->string());
  }
  if (const auto name = object.find("name")) {
    if (!is_utf8(name->string())) name->fail(kNotUtf8);
    request.name = name->string();
  }

  const std::optional<Profile> profile = profile_of(object, origin);
  try {
    request.platform =
        resolve_platform(profile ? &*profile : nullptr, overrides_.figures, *request.op, request.assumed);
  } catch (const Error& error) {
    if (const auto node = object.find("platform"); node && !overrides_.platform) node->fail(error.what());
    throw;
  }

  const Signature& signature = request.op->signature;
  const bool is_fitted = signature.is_fitted;
  const auto tensor_reader = [&](Direction direction) {
    return [&, direction](const json::Node& node, const TensorParameter& parameter) {
      return read_tensor(node, parameter, direction, signature.vocabulary, origin, request.platform);
    };
  };
  request.inputs = read_list(object, "inputs", "input", signature.inputs, is_fitted, tensor_reader(Direction::kInput));
  request.attributes = read_list(object, "attrs", "attribute", signature.attributes, is_fitted, read_attribute);
  request.outputs =
      read_list(object, "outputs", "output", signature.outputs, is_fitted, tensor_reader(Direction::kOutput));
  attach_files(overrides_.inputs, "--input", "input", signature.inputs, request.inputs);
  attach_files(overrides_.goldens, "--golden", "output", signature.outputs, request.outputs);
  protect_files_of(request.inputs);
  protect_files_of(request.outputs);

  if (const auto edits = object.find("tiling")) read_edits(*edits, request.edits);
  if (overrides_.replay) request.edits = overrides_.replay(op);
  for (const auto& [name, value] : overrides_.edits) set_edit(name, value, request.edits);
  return request;
}

std::optional<Profile> CaseReader::profile_of(const json::Node& object, const std::string& origin) {
  const auto node = object.find("platform");
  if (overrides_.platform || !node) return overrides_.platform;
  if (node->value().is<json::Object>()) return read_profile(*node);
  if (!node->value().is<std::string>()) node->fail_expecting("a platform's name in quotes, a path or an object");
  try {
    const std::pair key(origin, node->string());
    if (!profiles_.contains(key)) profiles_.emplace(key, find_profile(node->string(), origin));
    return profiles_.at(key);
  } catch (const Error& error) {
    node->fail(error.what());
  }
}

void take_types_from_files(Case& request) {
  for_each_input(request, [](std::string_view /*name*/, GivenTensor& tensor) {
    if ((tensor.shape && tensor.dtype) || !is_npy(tensor.file)) return;
    InputFile file = InputFile::open_regular(tensor.file);
    const NpyHeader header = read_npy_header(file);
    if (tensor.dtype && tensor.dtype != header.dtype) {
      fail("{} holds {}, and the type is given as {}", file.name(), header.dtype, *tensor.dtype);
    }
    if (tensor.shape && !tensor.shape->agrees_with(header.shape)) {
      fail("{} has shape {}, and the shape is given as {}", file.name(), header.shape, *tensor.shape);
    }
    tensor.dtype = header.dtype;
    if (!tensor.shape) tensor.shape = header.shape;
  });
}

void fill_in_shorthand(Case& request) {
  request.op->complete_shorthand(request);
  std::optional<Dtype> first_dtype;
  for_each_input(request, [&](std::string_view name, GivenTensor& tensor) {
    const Dtype dtype = tensor.dtype.value_or(first_dtype.value_or(Dtype::kFloat32));
    if (!tensor.dtype && !first_dtype) {
      request.assumed.push_back(fmt::format("{} has no type, so it is {}", name, dtype));
    }
    tensor.dtype = dtype;
    if (!first_dtype) first_dtype = dtype;
    if (!tensor.shape && !tensor.file.empty()) {
      const Shape shape = flat_shape_of(tensor.file, dtype);
      tensor.shape = shape;
      request.assumed.push_back(fmt::format("a raw file has no shape, so {} is {} {}", name, dtype, shape));
    }
  });
}

void require_types(const Case& request) {
  for_each_input(request, [](std::string_view /*name*/, const GivenTensor& tensor) {
    if (!tensor.shape) fail("the key 'shape' is missing");
    if (!tensor.dtype) fail("the key 'dtype' is missing");
  });
}

}  // namespace tilecalc
