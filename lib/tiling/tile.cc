#include "lib/tiling/tile.h"

#include <algorithm>
#include <optional>

#include "lib/model/plugin_operator.h"

namespace tilecalc {
namespace {

std::optional<Message> fault_in_inputs(const Case& request) {
  const auto& parameters = request.op->signature.inputs;
  for (size_t index = 0; index < parameters.size(); ++index) {
    const TensorParameter& parameter = parameters[index];
    if (!request.inputs[index]) {
      if (!parameter.optional) return Message("the required input {} is missing", parameter.name);
    } else if (const Shape shape = request.input(index).shape; shape.has_negative_extent()) {
      return Message("{} has shape {}, and no extent may be negative", parameter.name, shape);
    }
  }
  return std::nullopt;
}

std::optional<Message> missing_attribute(const Case& request) {
  const auto& parameters = request.op->signature.attributes;
  for (size_t index = 0; index < parameters.size(); ++index) {
    if (parameters[index].required && !request.attributes[index]) {
      return Message("the required attribute {} is missing", parameters[index].name);
    }
  }
  return std::nullopt;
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

void audit_shared(const Case& request, const Plan& plan, MemoryBytes& peak, Warnings& warnings) {
  const Platform& platform = request.platform;
  const Strategy& strategy = *plan.strategy;
  for (const Stage& stage : strategy.stages(plan)) {
    std::ranges::transform(peak, check_capacity(stage, platform, warnings), peak.begin(), std::ranges::max);
  }
  check_cores(request, plan, warnings);
  if (strategy.shipped_for && platform.soc != strategy.shipped_for) {
    warn(warnings, Hazard::kNotShipped, "CANN ships this kernel for {}, not for {}", *strategy.shipped_for,
         platform.soc);
  }
  if (platform.block_size != kCannBlockSize && !strategy.reads_block_size) {
    warn(warnings, Hazard::kBlockSizeIgnored, "block_size is {}, but {} does not read it and tiles as for {}",
         platform.block_size, strategy.name, kCannBlockSize);
  }
}

std::optional<Message> fault_in_case(const Case& request) {
  if (auto fault = fault_in_inputs(request)) return fault;
  return missing_attribute(request);
}

void conclude(const Case& request, Result& result) {
  for (size_t index = 0; index < result.outputs.size(); ++index) {
    const auto& given = request.outputs[index];
    if (!given) continue;
    if (const auto fault = disagreement(request.op->signature.outputs[index], *given, result.outputs[index].type)) {
      result = {.reason = *fault, .trace = result.trace};
      return;
    }
  }
  if (!result.plan || request.op->plugin != nullptr) return;
  audit_shared(request, *result.plan, result.peak, result.warnings);
  if (request.platform.block_size != kCannBlockSize && result.plan->strategy->reads_block_size) result.is_model = true;
}

}  // namespace

void check_cores(const Case& request, const Plan& plan, Warnings& warnings) {
  if (request.op->kind != CoreKind::kCube) return;
  const auto check = [&](std::string_view kind, int64_t used, int64_t present) {
    if (used <= present) return;
    warn(warnings, Hazard::kMissingCores, "block_dim {} needs {}_cores to be {}, and it is {}", plan.block_dim, kind,
         used, present);
  };
  check("cube", plan.block_dim, request.platform.cube_cores);
  check("vector", plan.block_dim * plan.strategy->vector_cores_of_block, request.platform.vector_cores);
}

Result tile(const Case& request) {
  if (const auto fault = fault_in_case(request)) return {.reason = *fault};
  Result result = request.op->tile(request);
  conclude(request, result);
  return result;
}

size_t tile_some(std::span<const Case> requests, std::span<Result> results) {
  const auto faulty =
      std::ranges::find_if(requests, [](const Case& request) { return fault_in_case(request).has_value(); });
  if (faulty == requests.begin()) {
    results.front() = tile(requests.front());
    return 1;
  }
  const size_t done = requests.front().op->plugin->tile_some({requests.begin(), faulty}, results);
  for (size_t index = 0; index < done; ++index) conclude(requests[index], results[index]);
  return done;
}

}  // namespace tilecalc
