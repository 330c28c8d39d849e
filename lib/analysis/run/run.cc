#include "lib/analysis/run/run.h"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <limits>

#include "lib/analysis/run/generate.h"
#include "lib/analysis/run/judge.h"
#include "lib/analysis/run/retiling.h"
#include "lib/base/numbers.h"
#include "lib/formats/tensors/tensor_values.h"

namespace tilecalc {
namespace {

TensorType workspace_type(const Result& result) {
  return {.shape = {result.plan ? result.plan->kernel_workspace : 0}, .dtype = Dtype::kUint8};
}

TensorType type_in_run(const Case& request, const TensorType& type) {
  return request.op->runs_source ? computable(type) : type;
}

const std::string& reference_of(const Case& request, const RunOptions& options) {
  return options.reference.empty() ? request.reference : options.reference;
}

void refuse_if_too_large(const Case& request, const Result& result, const RunOptions& options) {
  constexpr int64_t kBytesOfShownValue = 96;  // as a number, as JSON and as text
  int64_t bytes = workspace_type(result).bytes();
  if (options.verify && result.plan) bytes = saturating_add(bytes, request.op->reference_bytes(request));
  for (size_t index = 0; index < request.inputs.size(); ++index) {
    if (!request.inputs[index]) continue;
    const TensorType type = type_in_run(request, request.input(index));
    // The reference of a product reads a float32 copy of a 16-bit input.
    const int64_t copies =
        options.verify && request.op->multiply_adds(request) && type.dtype != Dtype::kFloat32 ? 3 : 1;
    bytes = saturating_add(bytes, saturating_multiply(type.bytes(), copies));
  }
  for (size_t index = 0; index < result.outputs.size(); ++index) {
    if (!result.outputs[index].written) continue;
    if (const Shape& shape = result.outputs[index].type.shape; shape.has_negative_extent()) {
      throw NotRun(fmt::format("the output {} has the shape {}; give it the largest shape that it may get",
                               request.op->signature.outputs[index].name, shape),
                   "having an output of unknown shape");
    }
    const TensorType type = type_in_run(request, result.outputs[index].type);
    const auto& given = request.outputs[index];
    const int64_t copies = options.verify && given && given->has_values() ? 2 : 1;
    bytes = saturating_add(bytes, saturating_multiply(type.bytes(), copies));
    if (options.shown_values > RunOptions().shown_values) {
      const int64_t shown = std::min(options.shown_values, type.shape.elements());
      bytes = saturating_add(bytes, saturating_multiply(shown, kBytesOfShownValue));
    }
  }
  // The engine's process has a copy of each tensor, and the answers of a reference are as large again.
  if (request.op->runs_source) bytes = saturating_multiply(bytes, 3);
  if (bytes > options.max_memory) {
    throw TooLarge(fmt::format("the run needs {} ({} bytes), and --max-memory allows {}", size_text(bytes), bytes,
                               size_text(options.max_memory)),
                   "being larger than --max-memory");
  }
}

/// Calls `make`, and names the tensor in any error from it.
template <class Make>
Tensor make_tensor(std::string_view list, const TensorParameter& parameter, Make make) {
  try {
    return make();
  } catch (const Error& error) {
    fail("{}.{}: {}", list, parameter.name, error.what());
  }
}

std::vector<Tensor> gather_inputs(const Case& request, uint64_t seed, Threads& threads,
                                  std::vector<std::string>& assumed) {
  std::vector<Tensor> inputs(request.inputs.size());
  for (size_t index = 0; index < inputs.size(); ++index) {
    const auto& given = request.inputs[index];
    if (!given) continue;
    inputs[index] = make_tensor("inputs", request.op->signature.inputs[index], [&] {
      const TensorType type = type_in_run(request, request.input(index));
      if (given->has_values()) return values_of(*given, type, assumed);
      Tensor tensor(type);
      generate(tensor, given->range ? *given->range : request.op->input_range(request, index), seed, index, threads);
      return tensor;
    });
  }
  return inputs;
}

/// Returns a judge with the golden values. Its reference is added later, so as not to disturb the timed execution.
Judge judge_of(const Case& request, const Result& result, std::span<const Tensor> outputs,
               std::vector<std::string>& assumed) {
  Judge judge{.multiply_adds = request.op->multiply_adds(request).value_or(0)};
  judge.goldens.resize(result.outputs.size());
  for (size_t index = 0; index < judge.goldens.size(); ++index) {
    const auto& given = request.outputs[index];
    if (!given || !given->has_values() || !result.outputs[index].written) continue;
    judge.goldens[index] = make_tensor("outputs", request.op->signature.outputs[index],
                                       [&] { return values_of(*given, outputs[index].type(), assumed); });
  }
  return judge;
}

/// Outputs start as NaN, so that an element that is never written cannot be right by luck. This also takes their page
/// faults out of the timing.
std::vector<Tensor> make_outputs(const Case& request, const Result& result, Threads& threads) {
  std::vector<Tensor> outputs;
  for (const auto& [type, written] : result.outputs) {
    const auto bytes = outputs.emplace_back(type_in_run(request, type)).bytes();
    if (!written) continue;
    threads.for_each_piece(std::ssize(bytes), 2 * kMiB, [&](Range piece) {
      std::ranges::fill(bytes.subspan(piece.begin, piece.size), std::byte{0xFF});
    });
  }
  return outputs;
}

/// Executes `repeat` times, and reports the fastest.
void execute(const Case& request, const Result& result, int64_t repeat, Records records, Threads& threads,
             RunReport& report) {
  report.memory.workspace = Tensor(workspace_type(result));
  report.seconds = std::numeric_limits<double>::infinity();
  for (int64_t round = 0; round < repeat; ++round) {
    const auto start = std::chrono::steady_clock::now();
    report.execution = request.op->execute(request, result, report.memory, threads, records);
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    report.seconds = std::min(report.seconds, report.execution.trace ? report.execution.trace->seconds : taken.count());
  }
}

/// Cuts each output whose shape the kernel has computed down to that shape.
void trim_outputs(const KernelTrace& trace, const Result& result, std::vector<Tensor>& outputs) {
  for (size_t index = 0; index < outputs.size(); ++index) {
    const auto& extents = trace.outputs[index].computed_shape;
    if (!extents) continue;
    TensorType type{.shape = {}, .dtype = result.outputs[index].type.dtype};
    for (const int64_t extent : *extents) type.shape.push_back(extent);
    Tensor trimmed(computable(type));
    std::ranges::copy(outputs[index].bytes().first(trimmed.bytes().size()), trimmed.bytes().begin());
    outputs[index] = std::move(trimmed);
  }
}

bool run_dry(const Case& request, const Result& result, const RunOptions& options, Threads& threads,
             RunReport& report) {
  std::optional<Execution> execution = request.op->execute_dry(request, result, threads, options.timing);
  if (!execution) return false;
  report.is_dry = true;
  report.execution = std::move(*execution);
  report.seconds = report.execution.trace ? report.execution.trace->seconds : 0;
  give_verdict(report, options);
  return true;
}

/// Fails the report if an output of the tiling that judges it has another shape.
bool has_same_shape(const Case& request, size_t index, const Tensor& theirs, RunReport& report) {
  const Shape& shape = report.memory.outputs[index].type().shape;
  if (theirs.type().shape == shape) return true;
  report.failures.push_back(fmt::format("{} has the shape {}, and {} under the tiling of {}",
                                        request.op->signature.outputs[index].name, shape, theirs.type().shape,
                                        report.retiling));
  return false;
}

void add_own_outputs(const Case& request, const Result& result, std::span<const Tensor> outputs, RunReport& report,
                     Judge& judge) {
  for (size_t index = 0; index < outputs.size(); ++index) {
    report.retiling = "the case itself";
    if (!result.outputs[index].written || !has_same_shape(request, index, outputs[index], report)) continue;
    std::ranges::copy(outputs[index].bytes(), judge.goldens[index].emplace(outputs[index].type()).bytes().begin());
  }
}

/// Judges by the first other tiling that gives other outputs, or else by the last.
void add_retiled_outputs(const Case& request, const Result& result, const RunOptions& options, Threads& threads,
                         RunReport& report, Judge& judge) {
  for (const Retiling& other : other_tilings(request, result)) {
    RunReport trial;
    trial.memory = {.inputs = std::move(report.memory.inputs),
                    .outputs = make_outputs(request, result, threads),
                    .workspace = Tensor()};
    execute(request, other.result, 1, {}, threads, trial);
    report.memory.inputs = std::move(trial.memory.inputs);
    give_verdict(trial, {.policy = {.strict = false, .allowed = options.policy.allowed}, .python = nullptr});
    if (!trial.passed()) {
      report.assumed.push_back(fmt::format("the tiling of {} is not compared, since its own run fails: {}", other.flags,
                                           trial.failures.front()));
      continue;
    }
    if (trial.execution.trace) trim_outputs(*trial.execution.trace, result, trial.memory.outputs);
    report.retiling = other.flags;
    bool differs = false;
    for (size_t index = 0; index < result.outputs.size(); ++index) {
      if (!result.outputs[index].written) continue;
      if (!has_same_shape(request, index, trial.memory.outputs[index], report)) return;
      judge.goldens[index] = std::move(trial.memory.outputs[index]);
      differs = differs || !compare_output(index, judge, options, report, threads).failure.empty();
    }
    if (differs) return;
  }
  if (report.retiling.empty()) {
    report.assumed.emplace_back(
        "no other count of cores or size of UB gives another tiling that runs, so nothing is compared");
  }
}

void add_reference(const Case& request, const Result& result, const RunOptions& options, Threads& threads,
                   RunReport& report, Judge& judge) {
  const std::string& reference = reference_of(request, options);
  if (reference.empty() || reference == kRetile) {
    judge.reference = request.op->reference(request, report.memory.inputs, threads);
  }
  judge.has_general_tolerance = request.op->runs_source || !reference.empty();
  const bool has_goldens = std::ranges::any_of(judge.goldens, &std::optional<Tensor>::has_value);
  if (reference.empty() && !has_goldens && !judge.reference) {
    add_own_outputs(request, result, options.own_outputs, report, judge);
  }
  if (reference.empty()) return;
  judge.multiply_adds = 0;
  if (reference != kRetile) {
    judge.answers = options.python->answers(reference, request, result, report.memory, threads);
  } else if (!has_goldens) {
    add_retiled_outputs(request, result, options, threads, report, judge);
  }
}

/// A kernel may take an integer input for indices or counts, which generated values are unlikely to suit.
void note_generated_integers(const Case& request, RunReport& report) {
  Names names;
  for (size_t index = 0; index < request.inputs.size(); ++index) {
    const auto& given = request.inputs[index];
    if (!given || given->has_values() || given->range) continue;
    const Dtype dtype = request.input(index).dtype;
    const std::string_view name = request.op->signature.inputs[index].name;
    if ((dtype == Dtype::kInt32 || dtype == Dtype::kInt64) && std::ranges::count(names, name) == 0) {
      names.push_back(name);
    }
  }
  if (names.empty()) return;
  report.assumed.push_back(
      fmt::format("the values of {} are made up; give indices or counts a range, as in {}=…:range=0,9",
                  join(names, " and "), names.front()));
}

}  // namespace

int64_t default_max_memory() { return sysconf(_SC_PHYS_PAGES) / 2 * sysconf(_SC_PAGESIZE); }

RunReport run(const Case& request, const Result& result, const RunOptions& options, Threads& threads) {
  if (!result.accepted()) throw std::logic_error("a rejected case cannot run");
  request.op->require_kernel();
  RunReport report;
  report.threads = request.op->runs_source ? 1 : threads.count();
  if (!result.plan && result.outputs.front().type.shape.elements() > 0) {
    report.execution.problems = {
        {.hazard = Hazard::kNoModelPlan, .message = "there is no plan for a kernel to follow, so nothing ran"}};
    report.failures.push_back(to_text(report.execution.problems.front()));
    return report;
  }
  refuse_if_too_large(request, result, options);
  if (options.is_dry && run_dry(request, result, options, threads, report)) return report;
  const bool verifies = options.verify && !options.is_dry;
  report.memory.inputs = gather_inputs(request, options.seed, threads, report.assumed);
  report.memory.outputs = make_outputs(request, result, threads);
  // A source's kernel may compute the shapes of its outputs, so its golden values are read after the run.
  const bool runs_source = request.op->runs_source;
  Judge judge = verifies && !runs_source ? judge_of(request, result, report.memory.outputs, report.assumed) : Judge();
  execute(request, result, options.repeat,
          {.tiles = judge.takes_sample() ? ListTiles::kYes : ListTiles::kNo, .timing = options.timing}, threads,
          report);
  if (report.execution.trace) trim_outputs(*report.execution.trace, result, report.memory.outputs);
  const bool has_outputs = result.plan && !(runs_source && report.execution.stopped);
  if (verifies && runs_source && has_outputs) judge = judge_of(request, result, report.memory.outputs, report.assumed);
  if (!has_outputs) judge = {};  // nothing was launched, or what the kernel has left means nothing
  if (verifies && has_outputs) add_reference(request, result, options, threads, report, judge);
  judge_run(request, result, judge, options, threads, report);
  if (runs_source && !report.passed()) note_generated_integers(request, report);
  return report;
}

}  // namespace tilecalc
