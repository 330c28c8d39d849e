#include "lib/analysis/run/judge.h"

#include <algorithm>

#include "lib/analysis/run/compare.h"
#include "lib/analysis/run/general_tolerance.h"
#include "lib/analysis/run/statistics.h"

namespace tilecalc {
namespace {

const Tensor* tensor_at(const std::vector<std::optional<Tensor>>& tensors, size_t index) {
  if (index >= tensors.size()) return nullptr;
  const std::optional<Tensor>& tensor = tensors[index];
  return tensor ? &*tensor : nullptr;
}

/// Names the line and the core that stored the first wrong element.
RunProblem wrong_result(size_t index, const OutputReport& output, const Comparison& comparison, const RunReport& report,
                        const KernelTrace& trace) {
  RunProblem problem{.message = fmt::format("{}: {}", output.name, comparison.failure), .count = comparison.mismatches};
  if (!report.retiling.empty()) problem.message += fmt::format(", as it is under the tiling of {}", report.retiling);
  const int64_t offset = comparison.failed_element * element_size(output.type.dtype);
  for (const WrittenRun& run : trace.outputs.at(index).writers) {
    if (offset < run.offset || offset >= run.offset + run.bytes) continue;
    problem.place = trace.places.at(run.place);
    problem.core = run.core;
  }
  return problem;
}

}  // namespace

const Tensor* Judge::golden(size_t output) const { return tensor_at(goldens, output); }
const Tensor* Judge::answer(size_t output) const { return tensor_at(answers, output); }

Comparison compare_output(size_t index, const Judge& judge, const RunOptions& options, const RunReport& report,
                          Threads& threads) {
  const Tensor& tensor = report.memory.outputs[index];
  const Tensor* wanted = judge.golden(index) != nullptr ? judge.golden(index) : judge.answer(index);
  OutputReference expected;
  if (judge.reference) {
    expected = std::bind_front(std::cref(judge.reference.fill), index);
  } else if (judge.has_general_tolerance && wanted != nullptr) {
    expected = with_general_tolerance(*wanted, tensor.type().dtype, report.memory.inputs);
  }
  const std::optional<Products> products = index == 0 ? judge.reference.products : std::nullopt;
  const int64_t terms = judge.multiply_adds / std::max<int64_t>(tensor.elements(), 1);
  const Selection selection = products && judge.takes_sample()
                                  ? selection_of(sample_of(report.execution.tiles, terms, options.seed), *products)
                                  : all_of(tensor.elements(), products);
  return compare(tensor, judge.golden(index), expected, selection, options.criterion, threads);
}

bool fails(const RunProblem& problem, const WarningPolicy& policy) {
  return problem.severity >= (policy.strict ? Severity::kWarning : Severity::kFailure) &&
         !policy.allows(problem.hazard);
}

void give_verdict(RunReport& report, const RunOptions& options) {
  for (const RunProblem& problem : report.execution.problems) {
    if (!fails(problem, options.policy)) {
      report.tolerated.push_back(problem);
    } else {
      report.failures.push_back(to_text(problem));
    }
  }
  if (report.execution.stopped && report.passed()) report.failures.emplace_back("the kernel stopped before its end");
  for (const OutputReport& output : report.outputs) {
    // A traced kernel's wrong output is among the problems already, unless that code is allowed.
    if (output.comparison && !output.comparison->failure.empty() && (!report.execution.trace || report.passed())) {
      report.failures.push_back(fmt::format("{}: {}", output.name, output.comparison->failure));
    }
  }
}

bool Judge::takes_sample() const { return golden(0) == nullptr && multiply_adds > kMostVerifiedMultiplyAdds; }

void judge_run(const Case& request, const Result& result, const Judge& judge, const RunOptions& options,
               Threads& threads, RunReport& report) {
  report.criterion = options.criterion;
  for (size_t index = 0; index < report.memory.outputs.size(); ++index) {
    const std::string_view name = request.op->signature.outputs[index].name;
    if (!result.outputs[index].written) {
      if (const auto& given = request.outputs[index];
          options.verify && given && given->has_values() && result.outputs[index].type.shape.elements() > 0) {
        report.failures.push_back(fmt::format(
            "{}: golden values are given, but the case masks this output off, so nothing can match them", name));
      }
      continue;
    }
    const Tensor& tensor = report.memory.outputs[index];
    OutputReport output{.name = name,
                        .position = request.op->signature.outputs[index].position,
                        .type = tensor.type(),
                        .values = tensor.read(0, std::min(options.shown_values, tensor.elements())),
                        .statistics = statistics_of(tensor, threads)};
    if (judge.reference || judge.golden(index) != nullptr || judge.answer(index) != nullptr) {
      output.against_golden = judge.golden(index) != nullptr;
      output.sampled = index == 0 && judge.takes_sample();
      const Comparison& comparison = output.comparison.emplace(compare_output(index, judge, options, report, threads));
      if (const auto& trace = report.execution.trace; trace && !comparison.failure.empty()) {
        report.execution.problems.push_back(wrong_result(index, output, comparison, report, *trace));
      }
    }
    if (output.comparison && output.comparison->only_zeros && output.comparison->failure.empty()) {
      report.assumed.push_back(fmt::format(
          "{} should hold only zeros or non-finite values, so its comparison proves little; try other inputs", name));
    }
    report.outputs.push_back(std::move(output));
  }
  give_verdict(report, options);
}

}  // namespace tilecalc
