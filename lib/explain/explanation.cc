#include "lib/explain/explanation.h"

#include <algorithm>

#include "lib/base/numbers.h"
#include "lib/model/operator.h"
#include "lib/tiling/tile.h"

namespace tilecalc {
namespace {

std::vector<CoreGroup> groups_of(const Division& division, int64_t cores) {
  std::vector<CoreGroup> groups;
  for (int64_t core = 0; core < cores; ++core) {
    CoreGroup own{.first = core, .count = 1, .work = 0, .tiles = 0};
    for (const Box& box : division.share_of(core)) {
      own.work = saturating_add(own.work, Division::elements_in(box));
      own.tiles = saturating_add(own.tiles, division.tiles_in(box));
    }
    if (!groups.empty() && groups.back().work == own.work && groups.back().tiles == own.tiles) {
      ++groups.back().count;
    } else {
      groups.push_back(own);
    }
  }
  return groups;
}

std::vector<MemoryUse> memory_uses(const Stages& stages, const Platform& platform) {
  std::vector<MemoryUse> uses;
  for (const Stage& stage : stages) {
    for (const Memory memory : kMemories) {
      std::vector<Buffer> buffers = stage.buffers;
      std::erase_if(buffers, [&](const Buffer& buffer) { return buffer.memory != memory || buffer.total() == 0; });
      if (buffers.empty()) continue;
      uses.push_back({.memory = memory,
                      .stage = stage.name,
                      .used = stage.bytes(memory),
                      .capacity = capacity_of(memory, platform),
                      .buffers = std::move(buffers)});
    }
  }
  return uses;
}

std::vector<WorkspacePart> workspace_parts(const Plan& plan, const Outline& outline, const Platform& platform) {
  if (plan.workspace_size == 0 && outline.workspace.empty()) return {};
  std::vector<WorkspacePart> parts = {{.name = "system", .bytes = platform.system_workspace()}};
  std::ranges::copy(outline.workspace, std::back_inserter(parts));
  int64_t named = 0;
  for (const WorkspacePart& part : parts) named = saturating_add(named, part.bytes);
  if (plan.workspace_size > named) {
    parts.push_back({.name = outline.rest_of_workspace, .bytes = plan.workspace_size - named});
  }
  return parts;
}

std::vector<Transfer> transfers_of(const Traffic& traffic, const Case& request, const Result& result) {
  std::vector<Transfer> transfers;
  const auto add = [&](const TensorParameter& parameter, const TensorType& type, int64_t elements) {
    const int64_t moved = saturating_multiply(elements, element_size(type.dtype));
    // A stride can step over a part of a tensor.
    if (moved > 0) {
      transfers.push_back({.tensor = parameter.name, .moved = moved, .least = std::min(moved, type.bytes())});
    }
  };
  const Signature& signature = request.op->signature;
  for (size_t index = 0; index < traffic.inputs.size(); ++index) {
    if (request.inputs[index]) add(signature.inputs[index], request.input(index), traffic.inputs[index]);
  }
  for (size_t index = 0; index < traffic.outputs.size(); ++index) {
    add(signature.outputs[index], result.outputs[index].type, traffic.outputs[index]);
  }
  if (traffic.workspace_bytes > 0) {
    transfers.push_back({.tensor = "workspace", .moved = traffic.workspace_bytes, .least = 0});
  }
  return transfers;
}

Explanation explain_plugin(const Case& request, const Result& result) {
  const Trace trace = result.trace ? *result.trace : Trace();
  Explanation explanation{.key = trace.key, .log = trace.log};
  if (!result.plan) return explanation;
  const Plan& plan = *result.plan;
  explanation.cores = plan.block_dim;
  const Outline unknown{.rest_of_workspace = "the kernel's own"};
  explanation.workspace = workspace_parts(plan, unknown, request.platform);
  if (plan.workspace_size != 0 && plan.workspace_size < request.platform.system_workspace()) {
    explanation.workspace = {
        {.name = unknown.rest_of_workspace, .bytes = plan.workspace_size > 0 ? plan.workspace_size : INT64_MAX}};
  }
  if (const Layout& layout = plan.data.layout(); !layout.is_raw && layout.size != plan.data.bytes().size()) {
    explanation.remarks.push_back(fmt::format("{} has {} bytes, and the source sets a data size of {}",
                                              plan.strategy->name, layout.size, plan.data.bytes().size()));
  }
  explanation.remarks.emplace_back(
      "a plugin brings no kernel, so the cores' shares, their memories and the bytes moved are not known");
  return explanation;
}

}  // namespace

Result tile_to_explain(const Case& request) {
  if (request.op->plugin == nullptr) return tile(request);  // whose result may refer to the case
  Case explained = request;
  explained.explains = true;
  return tile(explained);
}

Explanation explain(const Case& request, const Result& result) {
  if (request.op->plugin != nullptr) return explain_plugin(request, result);
  if (!result.plan) return {};
  const Plan& plan = *result.plan;
  const Strategy& strategy = *plan.strategy;
  Outline outline = strategy.outline(plan);
  Explanation explanation{.cores = plan.cores(),
                          .principal = outline.principal,
                          .memory = memory_uses(strategy.stages(plan), request.platform),
                          .workspace = workspace_parts(plan, outline, request.platform),
                          .transfers = transfers_of(outline.traffic, request, result),
                          .remarks = std::move(outline.remarks)};
  if (strategy.key_parts != nullptr) explanation.key = strategy.key_parts(plan.key);
  for (const Division& division : outline.divisions) {
    explanation.sharings.push_back({.division = division, .groups = groups_of(division, explanation.cores)});
  }
  for (const Transfer& transfer : explanation.transfers) {
    explanation.total.moved = saturating_add(explanation.total.moved, transfer.moved);
    explanation.total.least = saturating_add(explanation.total.least, transfer.least);
  }
  return explanation;
}

}  // namespace tilecalc
