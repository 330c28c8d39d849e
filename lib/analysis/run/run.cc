#include "lib/analysis/run/run.h"

#include <unistd.h>

#include <algorithm>
#include <chrono>

#include "lib/analysis/run/generate.h"
#include "lib/analysis/run/judge.h"
#include "lib/base/numbers.h"
#include "lib/formats/tensors/tensor_values.h"

namespace tilecalc {
namespace {

TensorType workspace_type(const Result& result) {
  return {.shape = {result.plan ? result.plan->kernel_workspace : 0}, .dtype = Dtype::kUint8};
}

void refuse_if_too_large(const Case& request, const Result& result, const RunOptions& options) {
  constexpr int64_t kBytesOfShownValue = 96;  // as a number, as JSON and as text
  int64_t bytes = workspace_type(result).bytes();
  if (options.verify && result.plan) bytes = saturating_add(bytes, request.op->reference_bytes(request));
  for (size_t index = 0; index < request.inputs.size(); ++index) {
    if (!request.inputs[index]) continue;
    const TensorType type = request.input(index);
    // The reference of a product reads a float32 copy of a 16-bit input.
    const int64_t copies =
        options.verify && request.op->multiply_adds(request) && type.dtype != Dtype::kFloat32 ? 3 : 1;
    bytes = saturating_add(bytes, saturating_multiply(type.bytes(), copies));
  }
  for (size_t index = 0; index < result.outputs.size(); ++index) {
    const auto& [type, written] = result.outputs[index];
    if (!written) continue;
    const auto& given = request.outputs[index];
    const int64_t copies = options.verify && given && given->has_values() ? 2 : 1;
    bytes = saturating_add(bytes, saturating_multiply(type.bytes(), copies));
    if (options.shown_values > RunOptions().shown_values) {
      const int64_t shown = std::min(options.shown_values, type.shape.elements());
      bytes = saturating_add(bytes, saturating_multiply(shown, kBytesOfShownValue));
    }
  }
  if (bytes > options.max_memory) {
    throw NotRun(fmt::format("the run needs {} ({} bytes), and --max-memory allows {}", size_text(bytes), bytes,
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
      if (given->has_values()) return values_of(*given, request.input(index), assumed);
      Tensor tensor(request.input(index));
      generate(tensor, given->range ? *given->range : request.op->input_range(request, index), seed, index, threads);
      return tensor;
    });
  }
  return inputs;
}

/// Returns a judge with the golden values. Its reference is added later, so as not to disturb the timed execution.
Judge judge_of(const Case& request, const Result& result, std::vector<std::string>& assumed) {
  Judge judge{.multiply_adds = request.op->multiply_adds(request).value_or(0)};
  judge.goldens.resize(result.outputs.size());
  for (size_t index = 0; index < judge.goldens.size(); ++index) {
    const auto& given = request.outputs[index];
    if (!given || !given->has_values() || !result.outputs[index].written) continue;
    judge.goldens[index] = make_tensor("outputs", request.op->signature.outputs[index],
                                       [&] { return values_of(*given, result.outputs[index].type, assumed); });
  }
  return judge;
}

/// Outputs start as NaN, so that an element that is never written cannot be right by luck. This also takes their page
/// faults out of the timing.
std::vector<Tensor> make_outputs(const Result& result, Threads& threads) {
  std::vector<Tensor> outputs;
  for (const auto& [type, written] : result.outputs) {
    const auto bytes = outputs.emplace_back(type).bytes();
    if (!written) continue;
    threads.for_each_piece(std::ssize(bytes), 2 * kMiB, [&](Range piece) {
      std::ranges::fill(bytes.subspan(piece.begin, piece.size), std::byte{0xFF});
    });
  }
  return outputs;
}

/// Executes `repeat` times, and reports the fastest.
void execute(const Case& request, const Result& result, int64_t repeat, ListTiles list_tiles, Threads& threads,
             RunReport& report) {
  report.memory.outputs = make_outputs(result, threads);
  report.memory.workspace = Tensor(workspace_type(result));
  report.seconds = std::numeric_limits<double>::infinity();
  for (int64_t round = 0; round < repeat; ++round) {
    const auto start = std::chrono::steady_clock::now();
    report.execution = request.op->execute(request, result, report.memory, threads, list_tiles);
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    report.seconds = std::min(report.seconds, taken.count());
  }
}

}  // namespace

int64_t default_max_memory() { return sysconf(_SC_PHYS_PAGES) / 2 * sysconf(_SC_PAGESIZE); }

RunReport run(const Case& request, const Result& result, const RunOptions& options, Threads& threads) {
  if (!result.accepted()) throw std::logic_error("a rejected case cannot run");
  request.op->require_kernel();
  RunReport report;
  report.threads = threads.count();
  if (!result.plan && result.outputs.front().type.shape.elements() > 0) {
    warn(report.execution.problems, Hazard::kNoModelPlan, "there is no plan for a kernel to follow, so nothing ran");
    report.failures.push_back(to_text(report.execution.problems.front()));
    return report;
  }
  refuse_if_too_large(request, result, options);
  report.memory.inputs = gather_inputs(request, options.seed, threads, report.assumed);
  Judge judge = options.verify ? judge_of(request, result, report.assumed) : Judge();
  execute(request, result, options.repeat, judge.takes_sample() ? ListTiles::kYes : ListTiles::kNo, threads, report);
  if (!result.plan) judge = {};  // nothing was launched, and the output is empty
  if (options.verify && result.plan) judge.reference = request.op->reference(request, report.memory.inputs, threads);
  judge_run(request, result, judge, options, threads, report);
  return report;
}

}  // namespace tilecalc
