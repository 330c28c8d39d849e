#include "lib/analysis/report/row.h"

#include <algorithm>
#include <bit>

#include "lib/analysis/explain.h"
#include "lib/analysis/hazard_bits.h"
#include "lib/base/json/parse.h"
#include "lib/base/numbers.h"
#include "lib/formats/results/expectation.h"
#include "lib/formats/results/result_json.h"
#include "lib/tiling/tile.h"

namespace tilecalc {
namespace {

std::string shapes_of(const Case& request) {
  std::vector<std::string> tensors;
  for (size_t index = 0; index < request.inputs.size(); ++index) {
    if (!request.inputs[index]) continue;
    const TensorType type = request.input(index);
    const std::string extents = join_numbers(type.shape, "x");
    tensors.push_back(fmt::format("{}:{}", extents.empty() ? "[]" : extents, type.dtype));
  }
  return join(tensors, " ");
}

bool gives_recorded_outputs(const Result& result) {
  return result.accepted() && !has_warning(result.warnings, Hazard::kOutputShape);
}

/// A profile has no attributes. If the defaults do not give the recorded outputs, a flag such as a transposition may
/// have been set. This takes the fewest changes that do give them.
void guess_flags(Case& request, Result& result) {
  constexpr size_t kMostFlags = 4;
  if (gives_recorded_outputs(result) || result.is_unanswered || host_failure_among(result.warnings) != nullptr) return;
  const std::vector<AttributeParameter>& parameters = request.op->signature.attributes;
  std::vector<size_t> flags;
  for (size_t index = 0; index < parameters.size() && flags.size() < kMostFlags; ++index) {
    const bool is_flag = std::holds_alternative<bool>(parameters[index].default_value);
    if (is_flag && !request.attributes[index] && !parameters[index].required) flags.push_back(index);
  }
  std::vector<unsigned> sets;
  for (unsigned set = 1; set < 1U << flags.size(); ++set) sets.push_back(set);
  std::ranges::sort(sets, {}, [](unsigned set) { return std::pair(std::popcount(set), set); });
  for (const unsigned set : sets) {
    Case trial = request;
    for (size_t bit = 0; bit < flags.size(); ++bit) {
      if ((set >> bit) % 2 == 0) continue;
      const bool value = !request.attribute<bool>(flags[bit]);
      trial.attributes[flags[bit]] = value;
      trial.assumed.push_back(fmt::format("{} is taken as {}, since the default does not give the recorded outputs",
                                          parameters[flags[bit]].name, value));
    }
    if (!gives_recorded_outputs(tile(trial))) continue;
    request = std::move(trial);
    result = tile(request);
    return;
  }
}

/// A run of a user's kernel shows only the cores that write an output, so there each block counts as busy.
int64_t idle_cores(const Case& request, const Plan& plan, const Explanation& explanation) {
  const bool is_cube = counts_cube_cores(*request.op, plan);
  int64_t busy = request.op->runs_source || explanation.sharings.empty() ? plan.cores() : 0;
  for (const Sharing& sharing : explanation.sharings) {
    int64_t working = 0;
    for (const CoreGroup& group : sharing.groups) working += group.work > 0 ? group.count : 0;
    busy = std::max(busy, working);
  }
  const int64_t blocks =
      std::min(plan.block_dim, ceil_div(busy, std::max<int64_t>(plan.strategy->vector_cores_of_block, 1)));
  return std::max<int64_t>((is_cube ? request.platform.cube_cores : request.platform.vector_cores) - blocks, 0);
}

void describe_plan(const Case& request, const Result& result, bool runs_kernels, ReportRow& row) {
  if (!result.plan) return;
  const bool is_shipped = !has_warning(result.warnings, Hazard::kNotShipped);
  const bool is_known = !request.op->runs_source || (runs_kernels && is_shipped);
  const Explanation explanation = is_known ? explain(request, result, Timing::kEstimate) : Explanation();
  row.key = result.plan->key;
  row.block_dim = result.plan->block_dim;
  row.idle_cores = idle_cores(request, *result.plan, explanation);
  row.has_own_tiling = row.item->is_of_kernel && is_shipped && !result.is_model && !result.is_edited();
  if (const auto& estimate = explanation.estimate; estimate && estimate->microseconds) {
    row.estimate = *estimate->microseconds * static_cast<double>(std::max<int64_t>(row.item->launches, 1));
    // The recorded time may be that of another kernel than the one which is estimated.
    row.is_estimate_checked = estimate->is_checked() && row.has_own_tiling;
  }
  for (const MemoryUse& use : explanation.memory) {
    if (share_of(use.used, use.capacity) <= row.fill.value_or(0)) continue;
    row.fullest = use.memory;
    row.fill = share_of(use.used, use.capacity);
  }
}

void tile_case(const json::Node& object, CaseReader& reader, const RowWishes& wishes, TiledItem& tiled) {
  ReportRow& row = tiled.row;
  const WorkItem& item = *row.item;
  Case request = reader.read(object, item.origin, item.form);
  row.op = request.op->name;
  row.shapes = shapes_of(request);
  Result result = tile(request);
  if (item.lacks_attributes && item.is_of_kernel) guess_flags(request, result);
  row.hazards = hazards_in(hazard_bits(result.warnings));
  if (!result.accepted()) row.reason = result.reason.text();
  describe_plan(request, result, wishes.runs_kernels, row);
  tiled.result = result_json(request, result);
  if (pins_explanation(wishes.keys)) add_explanation(tiled.result, request, result, timing_for(wishes.keys));
}

json::Value profile_of(const WorkItem& item) {
  json::Value profile;
  if (item.launches > 0) profile.add("launches", item.launches);
  if (const auto total = item.total_us()) profile.add("total_us", *total);
  if (item.block_dim) profile.add("block_dim", *item.block_dim);
  return profile;
}

void complete_json(const ReportRow& row, json::Value& result) {
  const WorkItem& item = *row.item;
  if (result.is_null()) {
    if (!item.name.empty()) result.add("name", printable(item.name));
    result.add("op", printable(row.op));
    result.add("status", "skipped");
    result.add("reason", row.reason);
    result.add("warnings", json::Array());
  }
  if (row.is_skipped()) *result.find("status") = "skipped";
  if (json::Value profile = profile_of(item); !profile.is_null()) result.add("profile", std::move(profile));
  json::Value& report = result.add("report", {});
  report.add("kernel", printable(row.kernel()));
  report.add("shapes", printable(row.shapes));
  if (item.microseconds) report.add("time_share", row.time_share);
  if (row.idle_cores) report.add("idle_cores", *row.idle_cores);
  if (row.fill) {
    report.add("fullest_memory", code_of(row.fullest));
    report.add("fill", *row.fill);
  }
  if (row.estimate) {
    report.add("estimate_us", time_json(*row.estimate));
    report.add("estimate_checked", row.is_estimate_checked);
  }
  if (!row.is_skipped()) report.add("has_own_tiling", row.has_own_tiling);
}

}  // namespace

TiledItem tile_item(const WorkItem& item, double all_microseconds, CaseReader& reader, const RowWishes& wishes) {
  TiledItem tiled{.row = {.item = &item, .op = item.kernel, .shapes = item.shapes, .reason = item.refusal}};
  ReportRow& row = tiled.row;
  if (all_microseconds > 0) row.time_share = item.microseconds.value_or(0) / all_microseconds;
  try {
    if (!item.text.empty()) tile_case(json::Node(json::parse(item.text)), reader, wishes, tiled);
  } catch (const json::LineError& error) {
    // An operator that tilecalc lacks is no fault of the input.
    row.reason = error.what();
    if (reader.operators().find(item.kernel) != nullptr) tiled.error = error.what();
  } catch (const Error& error) {
    row.reason = error.what();
  }
  complete_json(row, tiled.result);
  return tiled;
}

void ReportTotals::add(const ReportRow& row) {
  const double microseconds = row.item->microseconds.value_or(0);
  for (Time* sum : {&time, &by_kernel[row.kernel()]}) {
    sum->all += microseconds;
    sum->covered += row.is_skipped() ? 0 : microseconds;
    sum->with_own_tiling += row.has_own_tiling ? microseconds : 0;
  }
  ++rows;
  tiled += row.is_skipped() ? 0 : 1;
  compared += row.is_compared() ? 1 : 0;
  equal += row.is_compared() && !row.disagrees() ? 1 : 0;
}

}  // namespace tilecalc
