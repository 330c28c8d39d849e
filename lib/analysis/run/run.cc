#include "lib/analysis/run/run.h"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <utility>

#include "lib/analysis/run/generate.h"
#include "lib/analysis/run/inline_data.h"
#include "lib/base/numbers.h"
#include "lib/formats/tensors/tensor_file.h"
#include "lib/model/operator.h"

namespace tilecalc {
namespace {

TensorType workspace_type(const Result& result) {
  return {.shape = {result.plan ? result.plan->kernel_workspace : 0}, .dtype = Dtype::kUint8};
}

bool has_golden(const Case& request, size_t output) {
  const auto& given = request.outputs[output];
  return given && given->has_values();
}

void refuse_if_too_large(const Case& request, const Result& result, const RunOptions& options) {
  constexpr int64_t kBytesOfShownValue = 96;  // as a number, as JSON and as text
  int64_t bytes = workspace_type(result).bytes();
  for (size_t index = 0; index < request.inputs.size(); ++index) {
    if (!request.inputs[index]) continue;
    const TensorType type = request.input(index);
    // The reference of a product reads a float32 copy of a 16-bit input.
    const int64_t copies = options.verify && request.op->multiply_adds && type.dtype != Dtype::kFloat32 ? 3 : 1;
    bytes = saturating_add(bytes, saturating_multiply(type.bytes(), copies));
  }
  for (size_t index = 0; index < result.outputs.size(); ++index) {
    const auto& [type, written] = result.outputs[index];
    if (!written) continue;
    const int64_t copies = options.verify && has_golden(request, index) ? 2 : 1;
    bytes = saturating_add(bytes, saturating_multiply(type.bytes(), copies));
    if (options.shown_values > RunOptions().shown_values) {
      const int64_t shown = std::min(options.shown_values, type.shape.elements());
      bytes = saturating_add(bytes, saturating_multiply(shown, kBytesOfShownValue));
    }
  }
  if (bytes > options.max_memory) {
    throw TooLargeToRun(fmt::format("the run needs {} ({} bytes), and --max-memory allows {}", size_text(bytes), bytes,
                                    size_text(options.max_memory)));
  }
}

/// Makes a tensor by `fill`, and names it in any error.
template <class Fill>
Tensor make_tensor(std::string_view list, std::string_view name, const TensorType& type, Fill fill) {
  Tensor tensor(type);
  try {
    fill(tensor);
  } catch (const Error& error) {
    fail("{}.{}: {}", list, name, error.what());
  }
  return tensor;
}

void fill_as_given(Tensor& tensor, const GivenTensor& given, std::vector<std::string>& assumed) {
  if (given.data) {
    write_inline_data(*given.data, tensor);
  } else {
    read_tensor_file(given.file, tensor, assumed);
  }
}

std::vector<Tensor> gather_inputs(const Case& request, uint64_t seed, Threads& threads,
                                  std::vector<std::string>& assumed) {
  std::vector<Tensor> inputs(request.inputs.size());
  for (size_t index = 0; index < inputs.size(); ++index) {
    const auto& given = request.inputs[index];
    if (!given) continue;
    inputs[index] =
        make_tensor("inputs", request.op->signature.inputs[index].name, request.input(index), [&](Tensor& tensor) {
          if (given->has_values()) return fill_as_given(tensor, *given, assumed);
          generate(tensor, given->range ? *given->range : request.op->input_range(request, index), seed, index,
                   threads);
        });
  }
  return inputs;
}

std::vector<std::optional<Tensor>> gather_goldens(const Case& request, const Result& result,
                                                  std::vector<std::string>& assumed) {
  std::vector<std::optional<Tensor>> goldens(result.outputs.size());
  for (size_t index = 0; index < goldens.size(); ++index) {
    const auto& given = request.outputs[index];
    if (!given || !given->has_values() || !result.outputs[index].written) continue;
    goldens[index] = make_tensor("outputs", request.op->signature.outputs[index].name, result.outputs[index].type,
                                 [&](Tensor& tensor) { fill_as_given(tensor, *given, assumed); });
  }
  return goldens;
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

std::string line_for(const Warning& problem) { return fmt::format("{}: {}", problem.hazard, problem.message.text()); }

void give_verdict(RunReport& report, const RunOptions& options) {
  for (const Warning& problem : report.execution.problems) {
    if (problem.hazard == Hazard::kTailOverrun || std::ranges::count(options.allowed, problem.hazard) > 0) {
      report.tolerated.push_back(problem);
    } else {
      report.failures.push_back(line_for(problem));
    }
  }
  if (report.execution.stopped && report.passed()) report.failures.emplace_back("the kernel stopped before its end");
  for (const OutputReport& output : report.outputs) {
    if (output.comparison && !output.comparison->failure.empty()) {
      report.failures.push_back(fmt::format("{}: {}", output.name, output.comparison->failure));
    }
  }
}

}  // namespace

int64_t default_max_memory() { return sysconf(_SC_PHYS_PAGES) / 2 * sysconf(_SC_PAGESIZE); }

bool RunReport::sampled() const { return std::ranges::any_of(outputs, &OutputReport::sampled); }

std::string_view RunReport::against() const {
  bool golden = false;
  bool reference = false;
  for (const OutputReport& output : outputs) {
    if (output.comparison && output.type.shape.elements() > 0) (output.against_golden ? golden : reference) = true;
  }
  if (golden) return reference ? "mixed" : "golden";
  return reference ? "reference" : "none";
}

void require_kernel(const Operator& op) {
  if (op.plugin != nullptr) {
    fail("{} is from a plugin, which brings host code and no kernel, so it can be tiled but not run", op.name);
  }
}

RunReport run(const Case& request, const Result& result, const RunOptions& options, Threads& threads) {
  require_kernel(*request.op);
  RunReport report;
  report.threads = threads.count();
  report.criterion = options.criterion;
  if (!result.plan && result.outputs.front().type.shape.elements() > 0) {
    warn(report.execution.problems, Hazard::kNoModelPlan, "there is no plan for a kernel to follow, so nothing ran");
    report.failures.push_back(line_for(report.execution.problems.front()));
    return report;
  }
  refuse_if_too_large(request, result, options);
  GlobalMemory& memory = report.memory;
  memory.inputs = gather_inputs(request, options.seed, threads, report.assumed);
  std::vector<std::optional<Tensor>> goldens;
  if (options.verify) goldens = gather_goldens(request, result, report.assumed);
  memory.outputs = make_outputs(result, threads);
  memory.workspace = Tensor(workspace_type(result));

  // Golden values are compared whole, however long the reference takes to give their tolerance.
  const int64_t multiply_adds = request.op->multiply_adds ? request.op->multiply_adds(request) : 0;
  const bool samples = options.verify && !goldens.front() && multiply_adds > kMostVerifiedMultiplyAdds;

  report.seconds = std::numeric_limits<double>::infinity();
  for (int64_t round = 0; round < options.repeat; ++round) {
    const auto start = std::chrono::steady_clock::now();
    report.execution = execute(request, result, memory, threads, samples ? ListTiles::kYes : ListTiles::kNo);
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    report.seconds = std::min(report.seconds, taken.count());
  }

  const bool verifies = options.verify && result.plan;
  const Reference reference = verifies ? request.op->reference(request, memory.inputs, threads) : nullptr;
  for (size_t index = 0; index < memory.outputs.size(); ++index) {
    if (!result.outputs[index].written) continue;
    const Tensor& tensor = memory.outputs[index];
    OutputReport output{.name = request.op->signature.outputs[index].name,
                        .type = tensor.type(),
                        .values = tensor.read(0, std::min(options.shown_values, tensor.elements())),
                        .statistics = statistics_of(tensor, threads)};
    if (verifies) {
      const auto& golden = goldens[index];
      const auto expected = [&](int64_t first, std::span<Expected> part) { reference(index, first, part); };
      output.against_golden = golden.has_value();
      output.sampled = samples && index == 0;
      const int64_t terms = index == 0 ? multiply_adds / std::max<int64_t>(tensor.elements(), 1) : 0;
      const Selection selection =
          output.sampled ? sample_of(report.execution.tiles, terms, options.seed) : all_of(tensor.elements(), terms);
      output.comparison = compare(tensor, golden ? &*golden : nullptr, expected, selection, options.criterion, threads);
    }
    report.outputs.push_back(std::move(output));
  }
  give_verdict(report, options);
  return report;
}

}  // namespace tilecalc
