#include "lib/analysis/sweep/point_summary.h"

#include "lib/base/numbers.h"

namespace tilecalc {

std::string to_text(const StrategyAndKey& choice) {
  if (choice.host_failure) return std::string(to_text(*choice.host_failure));
  if (choice.is_rejected()) return "rejected";
  std::string text(choice.strategy);
  if (choice.key) text += fmt::format(", key {}", *choice.key);
  if (!choice.path.empty()) text += fmt::format(", route {}", choice.path);
  return text;
}

int64_t input_elements(const Case& request) {
  int64_t elements = 0;
  for (const auto& input : request.inputs) {
    if (input && input->shape && !input->shape->has_negative_extent()) {
      elements = saturating_add(elements, input->shape->elements());
    }
  }
  return elements;
}

void PointSummary::measure(const TiledPoint& tiled) {
  const Result& result = tiled.result;
  point = tiled.point;
  choice = {.strategy = result.accepted() ? result.strategy_name() : "",
            .key = result.plan ? std::optional(result.plan->key) : std::nullopt,
            .path = result.route ? result.route->path : ""};
  block_dim = result.plan ? result.plan->block_dim : 0;
  rejection = result.accepted() ? "" : result.reason.pattern();
  is_model = result.is_model && result.accepted();
  size = input_elements(tiled.request);
  assertions = {};
  false_values.clear();
  fill.reset();
  estimate.reset();
  line_problems.clear();
  for (size_t index = 0; result.peak && index < kMemories.size(); ++index) {
    const int64_t used = (*result.peak)[index];
    const double share = used > 0 ? share_of(used, capacity_of(kMemories[index], tiled.request.platform)) : 0;
    if (share > fill.value_or(0)) fullest = kMemories[index];
    fill = std::max(fill.value_or(0), share);
  }
  hazards = hazard_bits(result.warnings);
  if (const Warning* warning = host_failure_among(result.warnings)) {
    choice.host_failure = warning->hazard;
    failure = result.reason.text();
  }
}

void PointSummary::measure_run(const RunReport& report) {
  run = report.passed() ? RunState::kPassed : RunState::kFailed;
  if (!report.passed()) failure = report.failures.front();
  for (const RunProblem& problem : report.execution.problems) {
    if (problem.place.file.empty() || problem.severity == Severity::kNote) continue;
    std::string kind = fmt::format("{} at {}", problem.hazard, problem.place);
    if (std::ranges::count(line_problems, kind, &LineProblem::kind) > 0) continue;
    line_problems.push_back(
        {.kind = std::move(kind),
         .text = problem.core ? fmt::format("core {}: {}", *problem.core, problem.message) : problem.message,
         .fails = std::ranges::count(report.failures, to_text(problem)) > 0});
  }
}

void PointStatistics::widen(const PointSummary& summary) {
  hazards |= summary.hazards;
  has_failed_run = has_failed_run || summary.run == RunState::kFailed;
  has_false_assertion = has_false_assertion || summary.assertions.failed != 0;
  if (!summary.choice.key) return;
  block_dim.include(summary.block_dim);
  if (!summary.fill) return;
  if (*summary.fill > fill.most) fullest = summary.fullest;
  fill.include(*summary.fill);
}

void PointStatistics::count(const PointSummary& summary) {
  widen(summary);
  ++points;
  if (summary.hazards != 0 || summary.run == RunState::kFailed || summary.assertions.failed != 0) ++unsound;
}

}  // namespace tilecalc
