#include "lib/formats/results/result_json.h"

#include <cmath>

#include "lib/formats/cases/tensor_lists.h"
#include "lib/formats/platforms/profile.h"
#include "lib/formats/tiling_data.h"

namespace tilecalc {
namespace {

template <class Items, class Describe>
json::Array list_of(const Items& items, Describe describe) {
  json::Array list;
  for (const auto& item : items) list.emplace_back(describe(item));
  return list;
}

json::Object warning_json(const Warning& warning) {
  return {{"code", to_text(warning.hazard)}, {"message", warning.message.text()}};
}

void add_origin(json::Value& object, const SourceLine& place, std::optional<int64_t> core) {
  if (!place.file.empty()) object.add("file", printable(place.file));
  if (place.line > 0) object.add("line", place.line);
  if (core) object.add("core", *core);
}

json::Value figures_json(const Platform& platform) {
  json::Value figures = platform_json(platform);
  figures.add("ub_offered", platform.ub_offered());
  figures.add("l1_offered", platform.l1_offered());
  return figures;
}

void add_plan(json::Value& object, const Plan& plan) {
  object.add("tiling_key", plan.key);
  object.add("block_dim", plan.block_dim);
  object.add("workspace_size", static_cast<uint64_t>(plan.workspace_size));
  if (plan.schedule_mode) object.add("schedule_mode", *plan.schedule_mode);
  object.add("tiling_data", tiling_json(plan.data.layout(), plan.data.bytes()));
  object.add("tiling_bytes", to_hex(plan.data.bytes()));
}

void add_accepted(json::Value& object, const Case& request, const Result& result) {
  const std::string_view chooser = result.is_model ? "model" : request.op->source;
  object.add("source", result.is_edited() ? "edited" : chooser);
  if (result.route) object.add("route", result.route->details());
  object.add("strategy", result.strategy_name());
  if (result.plan) add_plan(object, *result.plan);
  json::Value& outputs = object.add("outputs", json::Object());
  for (size_t index = 0; index < result.outputs.size(); ++index) {
    const TensorType& type = result.outputs[index].type;
    json::Value& output = add_tensor(outputs, request.op->signature.outputs[index], {});
    output.add("shape", json::array_of(type.shape));
    output.add("dtype", to_text(type.dtype));
  }
}

json::Value output_json(const OutputReport& output) {
  json::Array values;
  values.reserve(output.values.size());
  for (const double value : output.values) values.push_back(element_json(output.type.dtype, value));
  const auto& spread = output.statistics.spread;
  json::Value object;
  object.add("values", std::move(values));
  object.add("min", spread ? element_json(output.type.dtype, spread->min) : json::Value());
  object.add("max", spread ? element_json(output.type.dtype, spread->max) : json::Value());
  object.add("mean", spread ? json::Value(spread->mean) : json::Value());
  object.add("nans", output.statistics.nans);
  if (const auto& comparison = output.comparison) {
    object.add("max_error", comparison->max_error);
    object.add("mismatches", comparison->mismatches);
    if (output.sampled) object.add("compared", comparison->compared);
    if (!comparison->failure.empty()) object.add("failure", comparison->failure);
  }
  return object;
}

json::Value run_json(const RunReport& run) {
  json::Value object;
  object.add("passed", run.passed());
  object.add("threads", run.threads);
  object.add("seconds", run.seconds);
  object.add("against", run.against());
  if (run.is_dry) object.add("dry", true);
  if (run.sampled()) object.add("sampled", true);
  object.add("problems", list_of(run.execution.problems, problem_json));
  if (!run.passed()) object.add("failures", json::array_of(run.failures));
  if (const auto& trace = run.execution.trace; trace && !trace->printed.empty()) {
    object.add("printed", list_of(lines_of(trace->printed), printable));
  }
  json::Value& outputs = object.add("outputs", json::Object());
  for (const OutputReport& output : run.outputs) {
    add_tensor(outputs, {.name = output.name, .help = {}, .position = output.position}, output_json(output));
  }
  return object;
}

json::Object declined_json(const Declined& declined) {
  return {{"strategy", declined.strategy}, {"reason", declined.reason.text()}};
}

json::Object group_json(const CoreGroup& group) {
  return {{"first", group.first}, {"count", group.count}, {"work", group.work}, {"tiles", group.tiles}};
}

json::Object dimension_json(const Dimension& dimension) {
  return {{"name", dimension.name}, {"extent", dimension.extent}, {"tile", dimension.tile}};
}

json::Object sharing_json(const Sharing& sharing) {
  return {{"name", sharing.division.name},
          {"dimensions", list_of(sharing.division.dimensions, dimension_json)},
          {"cores", list_of(sharing.groups, group_json)}};
}

json::Object buffer_json(const Buffer& buffer) {
  return {{"name", buffer.name}, {"bytes", buffer.total()}, {"copies", buffer.copies}};
}

json::Object memory_json(const MemoryUse& use) {
  json::Object object = {
      {"memory", code_of(use.memory)}, {"stage", use.stage}, {"used", use.used}, {"capacity", use.capacity}};
  object.emplace_back("buffers", list_of(use.buffers, buffer_json));
  return object;
}

json::Object section_json(const WorkspaceSection& section) {
  return {{"name", section.name}, {"bytes", section.bytes}};
}

json::Object transfer_json(const Transfer& transfer) {
  return {{"name", transfer.tensor}, {"moved", transfer.moved}, {"least", transfer.least}};
}

}  // namespace

json::Value result_json(const Case& request, const Result& result, const RunReport* run, const json::Value* profile) {
  json::Value object;
  if (!request.name.empty()) object.add("name", request.name);
  object.add("op", request.op->name);
  object.add("platform", request.platform.name);
  if (!request.platform.built_in) object.add("platform_figures", figures_json(request.platform));
  object.add("status", result.status());
  if (result.accepted()) {
    add_accepted(object, request, result);
  } else {
    object.add("reason", result.reason.text());
  }
  if (profile != nullptr && !profile->is_null()) object.add("profile", *profile);
  json::Array assumed = json::array_of(request.assumed);
  for (const Message& sentence : result.assumed) assumed.emplace_back(sentence.text());
  if (run != nullptr) assumed.insert(assumed.end(), run->assumed.begin(), run->assumed.end());
  if (!assumed.empty()) object.add("assumed", std::move(assumed));
  object.add("warnings", list_of(result.warnings, warning_json));
  if (run != nullptr) object.add("run", run_json(*run));
  return object;
}

json::Value problem_json(const RunProblem& problem) {
  json::Value object = json::Object{
      {"code", to_text(problem.hazard)}, {"message", problem.message}, {"severity", to_text(problem.severity)}};
  add_origin(object, problem.place, problem.core);
  if (problem.count) object.add("count", *problem.count);
  if (!problem.other_place.file.empty()) add_origin(object.add("other", {}), problem.other_place, problem.other_core);
  return object;
}

json::Value error_json(int64_t line, std::string_view reason) {
  return json::Object{{"status", "error"}, {"line", line}, {"reason", reason}};
}

json::Value element_json(Dtype dtype, double value) {
  if (is_device_float(dtype)) return static_cast<float>(value);
  return is_integer(dtype) && std::abs(value) < 0x1p63 ? json::Value(static_cast<int64_t>(value)) : value;
}

json::Value time_json(double microseconds) { return std::round(microseconds * 1000) / 1000; }

json::Value estimate_json(const Estimate& estimate) {
  json::Value object;
  object.add("microseconds", estimate.microseconds ? time_json(*estimate.microseconds) : json::Value());
  object.add("bound", estimate.microseconds ? json::Value(estimate.bound) : json::Value());
  json::Value& pipes = object.add("pipes", json::Object());
  for (const auto& [pipe, busy] : estimate.pipes) pipes.add(to_text(pipe), time_json(busy));
  object.add("checked", estimate.is_checked());
  object.add("unchecked", json::array_of(estimate.unchecked));
  object.add("causes", list_of(estimate.causes, [](const Cause& cause) {
               return json::Object{{"code", cause.code}, {"message", cause.message}};
             }));
  return object;
}

json::Value explanation_json(const Result& result, const Explanation& explanation) {
  json::Value object;
  if (const std::string problem = result.problem.text(); !problem.empty()) object.add("problem", problem);
  if (result.route) object.add("route", json::array_of(result.route->reasons()));
  object.add("declined", list_of(result.declined, declined_json));
  if (!result.rejected_by.empty()) object.add("rejected_by", result.rejected_by);
  if (!result.chosen_template.empty()) object.add("template", result.chosen_template);
  json::Value& key = object.add("key", json::Object());
  for (const TemplateArgument& argument : explanation.key) key.add(argument.name, argument.value);
  const auto& sharings = explanation.sharings;
  object.add("cores", sharings.empty() ? json::Array() : list_of(sharings[explanation.principal].groups, group_json));
  object.add("passes", list_of(sharings, sharing_json));
  object.add("memory", list_of(explanation.memory, memory_json));
  object.add("workspace", list_of(explanation.workspace, section_json));
  if (explanation.log) object.add("log", json::array_of(*explanation.log));
  if (explanation.knows_traffic) {
    object.add("traffic", json::Object{{"moved", explanation.total.moved},
                                       {"least", explanation.total.least},
                                       {"tensors", list_of(explanation.transfers, transfer_json)}});
  }
  if (explanation.estimate) object.add("estimate", estimate_json(*explanation.estimate));
  object.add("remarks", json::array_of(explanation.remarks));
  return object;
}

}  // namespace tilecalc
