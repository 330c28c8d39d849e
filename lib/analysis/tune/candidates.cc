#include "lib/analysis/tune/candidates.h"

#include <algorithm>
#include <limits>

#include "lib/analysis/explain.h"
#include "lib/analysis/hazard_bits.h"
#include "lib/base/json/write.h"
#include "lib/formats/cases/edits.h"
#include "lib/formats/platforms/profile.h"
#include "lib/formats/tiling_data.h"
#include "lib/model/fields.h"
#include "lib/tiling/tile.h"

namespace tilecalc {
namespace {

/// Gives the edits that turn one plan into another.
TilingEdits edits_between(const Plan& from, const Plan& to) {
  TilingEdits edits;
  if (to.key != from.key) edits.key = to.key;
  if (to.block_dim != from.block_dim) edits.block_dim = to.block_dim;
  if (to.workspace_size != from.workspace_size) edits.workspace_size = to.workspace_size;
  const std::span<const std::byte> bytes = to.data.bytes();
  std::vector<std::byte> edited(from.data.bytes().begin(), from.data.bytes().end());
  if (&to.data.layout() == &from.data.layout() && bytes.size() == edited.size()) {
    for (const auto& [name, field] : leaves_of(to.data.layout())) {
      const json::Value value = field->is_integer() ? field_json({field}, bytes) : json::Value();
      if (value.is_null() || json::to_line(value) == json::to_line(field_json({field}, edited))) continue;
      set_field({field}, value, edited);
      edits.fields.emplace_back(name, value);
    }
  }
  if (&to.data.layout() != &from.data.layout() || !std::ranges::equal(edited, bytes)) {
    edits.fields.clear();
    edits.bytes.emplace(bytes.begin(), bytes.end());
  }
  return edits;
}

std::string identity_of(const Plan& plan) {
  return fmt::format("{} {} {} {}", plan.key, plan.block_dim, plan.workspace_size, to_hex(plan.data.bytes()));
}

/// The result is a case with edits, so that every other command can take it up.
void tile_as_offered(Candidate& candidate) {
  Case& request = candidate.request;
  FigureSettings figures;
  bool is_offered = false;
  for (const auto& [axis, value] : candidate.settings) {
    if (!is_figure(axis)) continue;
    figures.set(axis, json::Node(value));
    is_offered = true;
  }
  if (is_offered) {
    Case offered = request;
    apply_figures(figures, request.op->kind, offered.platform);
    const Result other = tile(offered);
    const Result usual = choose_plan(request);
    if (!other.plan || !usual.plan) fail("rejected: {}", (other.plan ? usual : other).reason.text());
    request.edits = edits_between(*usual.plan, *other.plan);
  }
  for (const auto& [axis, value] : candidate.settings) {
    if (std::string_view name = axis; drop_prefix(name, kEditPrefix)) set_edit(name, value, request.edits);
  }
  candidate.result = tile(request);
  if (!candidate.result.plan) fail("rejected: {}", candidate.result.reason.text());
}

}  // namespace

double Candidate::microseconds() const {
  constexpr double kNever = std::numeric_limits<double>::infinity();
  return fault.empty() && explanation.estimate ? explanation.estimate->microseconds.value_or(kNever) : kNever;
}

std::string to_text(const Settings& settings) {
  return join(settings, " ",
              [](const auto& each) { return fmt::format("{}={}", each.first, json::to_bare_text(each.second)); });
}

Candidates::Candidates(const Case& request, RunOptions options, Threads& threads)
    : options_(std::move(options)), threads_(threads) {
  options_.shown_values = 0;
  Candidate& first = all_.emplace_back(Candidate{.settings = {}, .request = request});
  by_settings_[""] = &first;
  first.result = tile(first.request);
  if (!first.result.plan) return;
  by_plan_[{request.op, identity_of(*first.result.plan)}] = &first;
  estimate(first);
}

const Operator& Candidates::operator_for(const Settings& settings) {
  std::vector<std::string> definitions;
  for (const auto& [axis, value] : settings) {
    if (std::string_view name = axis; drop_prefix(name, kDefinePrefix)) {
      definitions.push_back(fmt::format("{}={}", name, json::to_bare_text(value)));
    }
  }
  if (definitions.empty()) return *own().request.op;
  const auto [variant, is_new] = variants_.try_emplace(definitions);
  if (is_new) variant->second = own().request.op->with_definitions(definitions);
  if (!variant->second) fail("it does not build");
  return *variant->second;
}

Candidate& Candidates::at(const Settings& settings) {
  Candidate*& known = by_settings_[to_text(settings)];
  if (known != nullptr) return *known;
  Candidate& added = all_.emplace_back(Candidate{.settings = settings, .request = own().request});
  known = &added;
  try {
    added.request.op = &operator_for(settings);
    tile_as_offered(added);
    // NOLINTNEXTLINE(bugprone-unchecked-optional-access): without a plan, the call above has thrown
    const auto [same, is_new] = by_plan_.try_emplace({added.request.op, identity_of(*added.result.plan)}, &added);
    if (!is_new) {
      all_.pop_back();
      return *(known = same->second);
    }
    estimate(added);
    judge(added);
  } catch (const Error& error) {
    added.fault = error.what();
  }
  return added;
}

void Candidates::estimate(Candidate& candidate) {
  for (const Warning& warning : candidate.result.warnings) {
    candidate.hazards.insert(warning.hazard);
    const bool is_new = warning.hazard != kHarmlessHazard && !own().hazards.contains(warning.hazard);
    if (is_new && !options_.policy.allows(warning.hazard)) fail("{}: {}", warning.hazard, warning.message.text());
  }
  candidate.explanation = explain(candidate.request, candidate.result, Timing::kEstimate);
  for (const RunProblem& problem : candidate.explanation.problems) candidate.hazards.insert(problem.hazard);
}

// A warning that the case's own tiling lacks counts as a failure, since tune must not trade safety for speed.
void Candidates::judge(Candidate& candidate) {
  for (const RunProblem& problem : candidate.explanation.problems) {
    const bool is_new = problem.severity == Severity::kFailure || !own().hazards.contains(problem.hazard);
    if (is_new && !options_.policy.allows(problem.hazard)) fail("{}", problem);
  }
  const std::optional<Estimate>& estimate = candidate.explanation.estimate;
  if (!estimate || !estimate->microseconds) fail("it has no estimate: {}", join(candidate.explanation.remarks, "; "));
}

bool Candidates::passes_run(Candidate& candidate) {
  if (candidate.run || !candidate.fault.empty()) return candidate.fault.empty();
  RunOptions options = options_;
  const bool is_own = &candidate == &own();
  if (!is_own && candidate.request.op->runs_source) {
    if (!passes_run(own())) return false;
    options.own_outputs = own().run->memory.outputs;  // NOLINT(bugprone-unchecked-optional-access): it has passed
  }
  RunReport report = run(candidate.request, candidate.result, options, threads_);
  if (!report.passed()) candidate.fault = report.failures.front();
  report.memory.inputs.clear();
  report.memory.workspace = Tensor();
  if (!is_own) report.memory.outputs.clear();
  candidate.run = std::move(report);
  return candidate.fault.empty();
}

}  // namespace tilecalc
