#include "lib/analysis/explain.h"

#include <algorithm>

#include "lib/analysis/estimate.h"
#include "lib/analysis/traced_outline.h"
#include "lib/base/numbers.h"
#include "lib/formats/results/result_json.h"

namespace tilecalc {
namespace {

std::vector<CoreGroup> groups_of(const Division& division, int64_t cores) {
  std::vector<CoreGroup> groups;
  for (int64_t core = 0; core < cores; ++core) {
    CoreGroup group{.first = core, .count = 1, .work = 0, .tiles = 0};
    for (const Box& box : division.share_of(core)) {
      group.work = saturating_add(group.work, Division::elements_in(box));
      group.tiles = saturating_add(group.tiles, division.tiles_in(box));
    }
    if (!groups.empty() && groups.back().work == group.work && groups.back().tiles == group.tiles) {
      ++groups.back().count;
    } else {
      groups.push_back(group);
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

std::vector<WorkspaceSection> workspace_sections(const Plan& plan, const Outline& outline, const Platform& platform) {
  if (!outline.has_system_workspace || (plan.workspace_size == 0 && outline.workspace.empty())) {
    return outline.workspace;
  }
  std::vector<WorkspaceSection> sections = {{.name = "system", .bytes = platform.system_workspace()}};
  std::ranges::copy(outline.workspace, std::back_inserter(sections));
  int64_t named = 0;
  for (const WorkspaceSection& section : sections) named = saturating_add(named, section.bytes);
  if (plan.workspace_size > named) {
    sections.push_back({.name = outline.rest_of_workspace, .bytes = plan.workspace_size - named});
  }
  return sections;
}

std::vector<Transfer> transfers_of(const Traffic& traffic, const Case& request, const Result& result) {
  std::vector<Transfer> transfers;
  const auto add = [&](const TensorParameter& parameter, const TensorType& type, int64_t elements) {
    const int64_t moved = saturating_multiply(elements, element_size(type.dtype));
    // `least` is capped at `moved`, because a stride can skip some of a tensor.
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

}  // namespace

std::vector<Sharing> sharings_of(const Outline& outline, int64_t cores) {
  std::vector<Sharing> sharings;
  sharings.reserve(outline.divisions.size());
  for (const Division& division : outline.divisions) {
    sharings.push_back({.division = division, .groups = groups_of(division, cores)});
  }
  return sharings;
}

Explanation explain(const Case& request, const Result& result, Timing timing) {
  Outline outline = request.op->outline(request, result);
  std::optional<Stages> stages = result.plan && result.peak ? request.op->stages(*result.plan) : std::nullopt;
  Execution traced = result.plan && request.op->runs_source
                         ? outline_from_run(request, result, timing, outline, stages.emplace())
                         : Execution();
  Explanation explanation{.key = std::move(outline.key),
                          .principal = outline.principal,
                          .remarks = std::move(outline.remarks),
                          .log = std::move(outline.log),
                          .knows_traffic = outline.knows_traffic,
                          .problems = std::move(traced.problems),
                          .trace = traced.trace};
  if (!result.plan) return explanation;
  const Plan& plan = *result.plan;
  explanation.cores = plan.cores();
  explanation.memory = memory_uses(stages.value_or(Stages()), request.platform);
  explanation.workspace = workspace_sections(plan, outline, request.platform);
  explanation.transfers = transfers_of(outline.traffic, request, result);
  explanation.sharings = sharings_of(outline, explanation.cores);
  for (const Transfer& transfer : explanation.transfers) {
    explanation.total.moved = saturating_add(explanation.total.moved, transfer.moved);
    explanation.total.least = saturating_add(explanation.total.least, transfer.least);
  }
  if (timing != Timing::kNone) explanation.estimate = estimate_for(request.platform, outline, explanation, timing);
  return explanation;
}

bool counts_cube_cores(const Operator& op, const Plan& plan) {
  return plan.kernel_kind ? plan.kernel_kind != KernelKind::kVector : op.kind == CoreKind::kCube;
}

Timing timing_for(std::span<const std::string> keys) {
  Timing timing = Timing::kNone;
  for (const std::string& key : keys) timing = std::max(timing, timing_for(key));
  return timing;
}

void add_explanation(json::Value& row, const Case& request, const Result& result, Timing timing) {
  json::Value* const old = row.find("explain");
  (old != nullptr ? *old : row.add("explain", {})) = explanation_json(result, explain(request, result, timing));
}

}  // namespace tilecalc
