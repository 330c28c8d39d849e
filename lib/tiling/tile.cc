#include "lib/tiling/tile.h"

#include <algorithm>
#include <string>
#include <vector>

#include "lib/base/text.h"
#include "lib/tiling/audit.h"
#include "lib/tiling/edit.h"

namespace tilecalc {
namespace {

std::optional<Message> negative_extent(const Case& request) {
  const auto& parameters = request.op->signature.inputs;
  for (size_t index = 0; index < parameters.size(); ++index) {
    if (!request.inputs[index]) continue;
    if (const Shape shape = request.input(index).shape; shape.has_negative_extent()) {
      return Message("{} has shape {}, and no extent may be negative", parameters[index].name, shape);
    }
  }
  return std::nullopt;
}

std::string missing_text(std::string_view kind, const Names& names) {
  if (names.size() == 1) return fmt::format("the required {} {} is missing", kind, names.front());
  return fmt::format("the required {}s {} are missing", kind, join(names, ", "));
}

std::optional<Message> missing_parameters(const Case& request) {
  const Signature& signature = request.op->signature;
  Names inputs;
  for (size_t index = 0; index < signature.inputs.size(); ++index) {
    if (!request.inputs[index] && !signature.inputs[index].optional) inputs.push_back(signature.inputs[index].name);
  }
  Names attributes;
  for (size_t index = 0; index < signature.attributes.size(); ++index) {
    const AttributeParameter& attribute = signature.attributes[index];
    if (!request.attributes[index] && attribute.required) attributes.push_back(attribute.name);
  }
  std::vector<std::string> sentences;
  if (!inputs.empty()) sentences.push_back(missing_text("input", inputs));
  if (!attributes.empty()) sentences.push_back(missing_text("attribute", attributes));
  if (sentences.empty()) return std::nullopt;
  return Message::of_text(join(sentences, ", and "), "required parameters are missing");
}

std::optional<Message> disagreement(const TensorParameter& parameter, const GivenTensor& given,
                                    const TensorType& inferred) {
  if (given.dtype && *given.dtype != inferred.dtype) {
    return Message("{} is given as {}, and the inputs make it {}", parameter.name, *given.dtype, inferred.dtype);
  }
  if (given.shape && !parameter.any_shape && !inferred.shape.agrees_with(*given.shape)) {
    return Message("{} is given shape {}, and the inputs make it {}", parameter.name, *given.shape, inferred.shape);
  }
  if (given.format && parameter.has_layout && *given.format != inferred.format) {
    return Message("{} is given format {}, and the inputs make it {}", parameter.name, *given.format, inferred.format);
  }
  return std::nullopt;
}

bool lacks_soc(const Case& request) { return request.op->needs_known_soc && !has_parts(request.platform.soc); }

std::optional<Message> fault_in_case(const Case& request) {
  if (lacks_soc(request)) {
    return Message("the soc is {}, and {} is tiled by its soc, which must be a family that has built-in parts",
                   request.platform.soc, request.op->name);
  }
  if (request.call.tiling_only && request.op->takes_unchecked_cases) return std::nullopt;
  if (auto fault = missing_parameters(request)) return fault;
  return negative_extent(request);
}

/// Rejects the case if it states an output that differs from the one that the operator infers.
void require_agreeing_outputs(const Case& request, Result& result) {
  for (size_t index = 0; index < result.outputs.size(); ++index) {
    const auto& given = request.outputs[index];
    if (!given) continue;
    if (const auto fault = disagreement(request.op->signature.outputs[index], *given, result.outputs[index].type)) {
      result = {.reason = *fault, .trace = result.trace};
      return;
    }
  }
}

}  // namespace

Result choose_plan(const Case& request) {
  if (const auto fault = fault_in_case(request)) return {.reason = *fault, .is_unanswered = lacks_soc(request)};
  Result result = request.op->tile(request);
  require_agreeing_outputs(request, result);
  return result;
}

Result tile(const Case& request) {
  Result result = choose_plan(request);
  edit_plan(request, result);
  audit(request, result);
  return result;
}

size_t tile_batch(std::span<const Case> requests, std::span<Result> results) {
  const auto faulty =
      std::ranges::find_if(requests, [](const Case& request) { return fault_in_case(request).has_value(); });
  if (faulty == requests.begin()) {
    results.front() = tile(requests.front());
    return 1;
  }
  const size_t done = requests.front().op->tile_batch({requests.begin(), faulty}, results);
  for (size_t index = 0; index < done; ++index) {
    require_agreeing_outputs(requests[index], results[index]);
    edit_plan(requests[index], results[index]);
    audit(requests[index], results[index]);
  }
  return done;
}

}  // namespace tilecalc
