#include "lib/analysis/diff/run_comparison.h"

#include <algorithm>
#include <exception>

#include "lib/analysis/hazard_bits.h"
#include "lib/analysis/run/judge.h"
#include "lib/base/json/write.h"
#include "lib/formats/results/result_json.h"

namespace tilecalc {
namespace {

using Type = ChangeKind::Type;

/// Two operators may each have their own idea of sensible values.
Case with_ranges_of(const Case& model, Case request) {
  for (size_t index = 0; index < std::min(model.inputs.size(), request.inputs.size()); ++index) {
    auto& input = request.inputs[index];
    if (input && model.inputs[index] && !input->has_values() && !input->range) {
      input->range = model.op->input_range(model, index);
    }
  }
  return request;
}

/// A line of source moves with any edit above it, so a finding is known by its code.
json::Value findings_of(const RunReport& report) {
  uint64_t hazards = 0;
  for (const RunProblem& problem : report.execution.problems) {
    if (problem.severity != Severity::kNote) hazards |= bit_of(problem.hazard);
  }
  return sorted_codes(hazards);
}

/// Another tiling may sum in another order, so the first side's values are golden ones, with the usual tolerance.
void compare_values(TiledPoint& first, const TiledPoint& second, const RunOptions& options, Threads& threads,
                    std::vector<Difference>& differences) {
  if (!first.run || !second.run) return;
  RunReport& before = *first.run;
  const RunReport& after = *second.run;
  if (before.execution.stopped || after.execution.stopped || before.outputs.empty() || after.outputs.empty()) return;
  const Case& request = second.request;
  Judge judge{.reference = request.op->reference(request, after.memory.inputs, threads), .has_general_tolerance = true};
  judge.goldens.resize(after.memory.outputs.size());
  for (size_t index = 0; index < std::min(before.memory.outputs.size(), judge.goldens.size()); ++index) {
    if (!first.result.outputs[index].written || !second.result.outputs[index].written) continue;
    const Tensor& wanted = judge.goldens[index].emplace(std::move(before.memory.outputs[index]));
    const Tensor& actual = after.memory.outputs[index];
    const std::string key = fmt::format("run.outputs.{}", request.op->signature.outputs[index].name);
    if (wanted.type().shape != actual.type().shape || wanted.type().dtype != actual.type().dtype) {
      differences.push_back({key + ".shape", json::array_of(wanted.type().shape), json::array_of(actual.type().shape)});
    } else if (!std::ranges::equal(wanted.bytes(), actual.bytes())) {
      const Comparison comparison = compare_output(index, judge, options, after, threads);
      if (comparison.failure.empty()) continue;
      const int64_t element = std::max<int64_t>(comparison.failed_element, 0);
      differences.push_back({fmt::format("{}.values.{}", key, element),
                             element_json(wanted.type().dtype, wanted.read(element, 1).front()),
                             element_json(actual.type().dtype, actual.read(element, 1).front())});
    }
  }
}

}  // namespace

void compare_runs(TiledPoint& first, TiledPoint& second, const RunOptions& options, Threads& threads,
                  std::vector<ChangeKind>& kinds, std::vector<Difference>& differences) {
  std::exception_ptr refusal;
  const auto verdict_of = [&](TiledPoint& side) -> json::Value {
    try {
      return side.run.emplace(run(with_ranges_of(first.request, side.request), side.result, options, threads)).passed();
    } catch (const TooLarge&) {
      throw;
    } catch (const NotRun& error) {
      refusal = std::current_exception();
      return fmt::format("not run: {}", error.what());
    }
  };
  const json::Value before = verdict_of(first);
  const json::Value after = verdict_of(second);
  if (!first.run && !second.run) std::rethrow_exception(refusal);
  if (json::to_line(before) != json::to_line(after)) {
    differences.push_back({"run.passed", before, after});
    const bool passes = second.run && second.run->passed();
    kinds.push_back({.type = passes ? Type::kRunNewlyPasses : Type::kRunNewlyFails});
  }
  if (!first.run || !second.run) return;
  if (Difference findings{"run.problems", findings_of(*first.run), findings_of(*second.run)};
      json::to_line(findings.expected) != json::to_line(findings.actual)) {
    differences.push_back(std::move(findings));
    if (first.run->passed() == second.run->passed()) kinds.push_back({.type = Type::kRunFindings});
  }
  const size_t known = differences.size();
  compare_values(first, second, options, threads, differences);
  if (differences.size() > known) kinds.push_back({.type = Type::kValues});
}

}  // namespace tilecalc
