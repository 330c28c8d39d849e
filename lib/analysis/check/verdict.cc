#include "lib/analysis/check/verdict.h"

#include <algorithm>
#include <iterator>

#include "lib/analysis/diff/differences.h"
#include "lib/analysis/explain.h"
#include "lib/analysis/hazard_bits.h"
#include "lib/base/json/write.h"
#include "lib/formats/cases/case_writer.h"
#include "lib/formats/results/result_json.h"
#include "lib/tiling/tile.h"

namespace tilecalc {
namespace {

using Lines = std::vector<std::string>;

Lines mismatch_lines(const std::vector<Difference>& differences, const Result& result) {
  Lines lines;
  std::ranges::transform(differences, std::back_inserter(lines), difference_text);
  if (!lines.empty() && !result.accepted()) lines.push_back(fmt::format("rejected: {}", result.reason.text()));
  return lines;
}

Lines change_lines(const std::optional<json::Node>& old, const json::Value& renewed) {
  if (!old) return {fmt::format("expect: {}", json::to_line(renewed))};
  Lines lines;
  std::ranges::transform(differences(*old, renewed), std::back_inserter(lines), change_text);
  return lines;
}

/// A case may pin a known defect by expecting its run to fail.
bool expects_failed_run(const json::Value& expect) {
  const json::Value* passed = expect.find_path("run.passed");
  return passed != nullptr && json::to_line(*passed) == "false";
}

/// Earlier releases warned of `missing_cores` whenever a user's blocks outnumbered the vector cores. A suite that pins
/// this false alarm, and is otherwise right, must go on passing.
bool pins_withdrawn_warning(const Difference& difference, const Case& request, const Result& result) {
  const auto& plan = result.plan;
  if (difference.key != "warnings" || !plan || !plan->kernel_kind || plan->block_dim <= request.platform.vector_cores) {
    return false;
  }
  const uint64_t old_hazards = hazard_bits(result.warnings) | bit_of(Hazard::kMissingCores);
  return json::to_line(difference.expected) == json::to_line(sorted_codes(old_hazards));
}

/// A case without an answer is judged only if its `expect` says that it reaches closed source. An update may add such
/// an `expect`, but never puts one in place of a real result.
bool is_known_to_be_closed(const Result& result, const std::optional<json::Node>& expect, const Verdict& verdict,
                           bool is_update) {
  if (!has_warning(result.warnings, Hazard::kClosedSource)) return false;
  if (!expect) return is_update;
  return expect->find("warnings") && std::ranges::count(verdict.differences, "warnings", &Difference::key) == 0;
}

/// Fills in the differences that count.
void compare_with(const json::Node& expect, const Case& request, const CheckOptions& options, Verdict& verdict) {
  verdict.differences = differences(expect, verdict.row);
  // The expected `run` keys are not compared if the run was refused, or if this is an update without --run.
  if (!verdict.was_run && verdict.result.accepted() && (options.run || options.update)) {
    std::erase_if(verdict.differences, [](const Difference& each) { return is_key_of_run(each.key); });
  }
  const auto is_withdrawn = [&](const Difference& each) {
    return pins_withdrawn_warning(each, request, verdict.result);
  };
  verdict.pins_false_alarm = !options.update && std::erase_if(verdict.differences, is_withdrawn) > 0;
}

/// `--pin explain` leaves the estimate out, since its figures change whenever the model is fitted again.
Timing timing_of(const std::optional<json::Node>& expect, const CheckOptions& options) {
  const bool is_expected = expect && expect->value().find_path("explain.estimate") != nullptr;
  return is_expected ? Timing::kEstimate : std::max(timing_for(options.pinned), timing_for(options.shown));
}

}  // namespace

Verdict Checker::check(Case& request, const json::Node& object, const Asserter& test_assertions) const {
  const std::optional<json::Node> expect = expectation_of(request, object);
  const bool explains =
      (expect && expect->find("explain")) || pins_explanation(options_.pinned) || pins_explanation(options_.shown);
  if (explains) request.wants_log = true;

  Verdict verdict{.result = tile(request), .expects_run = expect && expect->find("run")};
  const Result& result = verdict.result;
  const std::optional<RunReport> report = run_if_asked(request, verdict);
  verdict.was_run = report.has_value();
  verdict.compared_only_zeros = report && report->compared_only_zeros();
  verdict.row = result_json(request, result, report ? &*report : nullptr, object.value().find("profile"));
  if (explains) add_explanation(verdict.row, request, result, timing_of(expect, options_));

  const bool is_asserted =
      test_assertions(ResultView(request, result, report ? &*report : nullptr, object.value().find("profile")));
  if (expect) compare_with(*expect, request, options_, verdict);

  const Warning* failure = host_failure_among(result.warnings);
  if (failure != nullptr && !options_.policy.allows(failure->hazard)) {
    verdict.failures = {fmt::format("{}: {}", failure->hazard, result.reason.text())};  // whatever it expects
  } else if (result.is_unanswered && !is_known_to_be_closed(result, expect, verdict, options_.update)) {
    verdict.failures = {"not checked, and left as it is: " + result.reason.text()};
  } else if (options_.update && (!expect || !verdict.differences.empty())) {
    verdict.new_expect = expect ? updated_expectation(*expect, verdict.row, options_.pinned)
                                : new_expectation(verdict.row, options_.pinned);
    verdict.changes = change_lines(expect, verdict.new_expect);
  } else if (expect) {
    verdict.failures = mismatch_lines(verdict.differences, result);
  } else if (!is_asserted) {
    verdict.failures = {"the case has no expect, or an empty one, so nothing is checked; --update adds one"};
  }
  std::ranges::copy(strict_failures(result.warnings, options_.policy), std::back_inserter(verdict.failures));
  // The old `expect` decides, so that an update does not excuse a new failure.
  if (report && !expects_failed_run(expect ? expect->value() : verdict.new_expect)) {
    std::ranges::copy(report->failures, std::back_inserter(verdict.failures));
  }
  return verdict;
}

/// Returns the case's `expect` after checking its keys. An `expect` that holds nothing to compare counts as absent.
std::optional<json::Node> Checker::expectation_of(const Case& request, const json::Node& object) const {
  const std::optional<json::Node> expect = object.find("expect");
  // Fields come and go as an operator's source is edited, so an update must accept keys that no longer exist.
  const bool keys_may_be_gone = options_.update && !request.op->has_fixed_strategies;
  if (expect) {
    keys_.require_keys_of(*expect, std::span(kKeysOfStructs).first(keys_may_be_gone ? kKeysOfStructs.size() : 0));
  }
  return expect && expects_something(expect->value()) ? expect : std::nullopt;
}

std::optional<RunReport> Checker::run_if_asked(const Case& request, Verdict& verdict) const {
  if (!options_.run || !verdict.result.accepted()) return std::nullopt;
  try {
    return run(request, verdict.result, *options_.run, threads_);
  } catch (const NotRun& refusal) {
    verdict.why_not_run = refusal.reason;
    verdict.refusal_to_run = refusal.what();
    return std::nullopt;
  }
}

json::Value recorded_case(const Case& request, const Result& result, const RunReport* run,
                          std::span<const std::string> pinned) {
  json::Value row = result_json(request, result, run);
  if (pins_explanation(pinned)) add_explanation(row, request, result, timing_for(pinned));
  json::Value object = case_json(request);
  object.add("expect", new_expectation(row, pinned));
  return object;
}

}  // namespace tilecalc
