#include "lib/analysis/traced_outline.h"

#include <algorithm>
#include <array>
#include <map>

#include "lib/analysis/run/run.h"
#include "lib/base/numbers.h"

namespace tilecalc {
namespace {

/// A larger case would keep `explain` waiting for seconds.
constexpr int64_t kMostMemory = 3072 * kMiB;

Stages stages_of(const KernelTrace& trace) {
  constexpr auto kNames =
      std::to_array<std::string_view>({"first", "second", "third", "fourth", "fifth", "sixth", "seventh", "later"});
  Stages stages;
  for (const std::vector<Reservation>& reservations : trace.stages) {
    Stage stage{.name = trace.stages.size() == 1 ? "main" : kNames.at(std::min(stages.size(), kNames.size() - 1)),
                .buffers = {}};
    for (const auto& [name, bytes, copies] : reservations) {
      stage.buffers.push_back({.name = name, .bytes = bytes, .copies = copies});
    }
    stages.push_back(std::move(stage));
  }
  return stages;
}

/// A run shows only which elements each core writes, so the output counts as one row.
Division division_of(std::string_view name, const TensorType& type, const TensorTrace& output) {
  const int64_t size = std::max<int64_t>(element_size(type.dtype), 1);
  const auto shares = std::make_shared<std::map<int64_t, std::vector<Box>>>();
  for (const WrittenRun& run : output.writers) {
    std::vector<Box>& boxes = (*shares)[run.core];
    if (!boxes.empty() && boxes.back().front().end() == run.offset / size) {
      boxes.back().front().size += run.bytes / size;
    } else {
      boxes.push_back({{.begin = run.offset / size, .size = run.bytes / size}});
    }
  }
  return {
      .name = name,
      .dimensions = {{.name = "elements",
                      .extent = computable(type).bytes() / size,
                      .tile = std::max<int64_t>(output.longest_write / size, 1)}},
      .share_of = [shares](int64_t core) { return shares->contains(core) ? shares->at(core) : std::vector<Box>(); }};
}

void add_shares_and_traffic(const Case& request, const Result& result, const KernelTrace& trace, Outline& outline) {
  const auto elements_of = [](const TensorTrace& tensor, Dtype dtype) {
    return ceil_div(tensor.moved_bytes, std::max<int64_t>(element_size(dtype), 1));
  };
  outline.knows_traffic = true;
  outline.traffic.workspace_bytes = trace.workspace_bytes;
  for (size_t index = 0; index < trace.inputs.size(); ++index) {
    outline.traffic.inputs.push_back(
        request.inputs[index] ? elements_of(trace.inputs[index], request.input(index).dtype) : 0);
  }
  for (size_t index = 0; index < trace.outputs.size(); ++index) {
    const TensorTrace& output = trace.outputs[index];
    const TensorType& type = result.outputs[index].type;
    const std::string_view name = request.op->signature.outputs[index].name;
    outline.traffic.outputs.push_back(elements_of(output, type.dtype));
    if (!output.writers.empty()) {
      outline.divisions.push_back(division_of(name, type, output));
    } else if (output.longest_write > 0) {
      outline.remarks.push_back(fmt::format("the cores' shares of {} are in too many pieces to be shown", name));
    }
  }
}

}  // namespace

Execution outline_from_run(const Case& request, const Result& result, Timing timing, Outline& outline, Stages& stages) {
  Threads threads(1);
  RunReport report;
  try {
    report = run(request, result,
                 {.shown_values = 0,
                  .max_memory = std::min(kMostMemory, default_max_memory()),
                  .is_dry = true,
                  .timing = timing},
                 threads);
  } catch (const TooLarge&) {
    outline.remarks.emplace_back(
        "the case is too large for a quick run, so the cores' shares, their memories and the bytes moved are not "
        "known");
    return {};
  } catch (const Error& error) {
    outline.remarks.push_back(
        fmt::format("the cores' shares, their memories and the bytes moved are not known, because {}", error.what()));
    return {};
  }
  const std::shared_ptr<const KernelTrace>& trace = report.execution.trace;
  std::erase_if(report.execution.problems, [](const RunProblem& each) { return each.severity == Severity::kNote; });
  for (const RunProblem& problem : report.execution.problems) {
    outline.remarks.push_back(fmt::format("a run meets {}", problem));
  }
  stages = stages_of(*trace);
  if (!report.execution.stopped) add_shares_and_traffic(request, result, *trace, outline);
  return std::move(report.execution);
}

}  // namespace tilecalc
