#include "lib/analysis/sweep/evaluator.h"

#include <algorithm>

#include "lib/base/json/write.h"
#include "lib/base/numbers.h"
#include "lib/formats/platforms/parts.h"

namespace tilecalc {
namespace {

/// Adds each way in which a result could spell the typed value, in lower case: "fp16" adds "float16", for example.
void add_spellings(std::string_view typed, std::vector<std::string>& spellings) {
  const auto add = [&](const json::Value& value) { spellings.push_back(lower_case(json::to_bare_text(value))); };
  add(typed);
  add(fmt::format("[{}]", join(split(typed, "x,"), ",")));
  if (typed == "0" || typed == "1") add(typed == "1");
  if (const auto dtype = parse_dtype(typed, Vocabulary::kAllOfCann)) add(to_text(*dtype));
  if (const auto format = parse_format(typed, Vocabulary::kAllOfCann)) add(to_text(*format));
  if (const auto soc = parse_soc(typed)) add(default_part(*soc).name);
  if (const Platform* part = find_part(typed)) add(part->name);
  if (const auto size = parse_integer(typed) ? parse_integer(typed) : parse_size(typed)) add(*size);
  if (const auto real = parse_real(typed)) add(static_cast<float>(*real));
}

void require_possible(const Condition& condition, const Operator& op) {
  Names known;
  if (condition.key == "status") known = {"ok", "rejected"};
  if (condition.key == "strategy" && op.has_fixed_strategies) {
    for (const Strategy* strategy : op.strategies) known.push_back(strategy->name);
    known.push_back(Result::kNoStrategy);
  }
  const bool is_number =
      condition.key == "tiling_key" || condition.key == "block_dim" || condition.key == "workspace_size";
  for (const std::string_view value : split(condition.value, ",")) {
    if (is_number && !parse_real(value) && !parse_size(value)) fail("{} is not a number", in_quotes(value));
    if (!known.empty() && std::ranges::count(known, lower_case(trim(value))) == 0) {
      throw Error(unknown_name(condition.key, value, known));
    }
  }
}

std::function<bool(const TiledPoint&)> test_of(const Condition& condition, const Space& space) {
  if (condition.key == Condition::kWarningKey) {
    std::vector<Hazard> hazards;
    read_hazards(condition.value, hazards);
    return [hazards](const TiledPoint& tiled) {
      const Warnings& warnings = tiled.result.warnings;
      return std::ranges::find_first_of(warnings, hazards, {}, &Warning::hazard) != warnings.end();
    };
  }
  if (const auto found = space.axis_at(condition.key)) {
    return [axis = *found, wanted = space.read_like(*found, condition.value)](const TiledPoint& tiled) {
      return wanted.has_value_of(tiled.space.axes()[axis], tiled.point[axis]);
    };
  }
  require_possible(condition, *space.specimen().op);
  std::vector<std::string> spellings;
  add_spellings(condition.value, spellings);
  for (const std::string_view value : split(condition.value, ",")) add_spellings(trim(value), spellings);
  return [spellings, column = column_at(condition.key, space)](const TiledPoint& tiled) {
    return std::ranges::count(spellings, lower_case(json::to_bare_text(column.read(tiled)))) > 0;
  };
}

}  // namespace

Filter::Filter(std::span<const Condition> conditions, const Space& space) {
  for (const Condition& condition : conditions) {
    try {
      (condition.key.starts_with("run.") ? on_run_ : on_tiling_).push_back(test_of(condition, space));
    } catch (const Error& error) {
      fail("--where {}: {}", in_quotes(fmt::format("{}={}", condition.key, condition.value)), error.what());
    }
  }
}

bool Filter::passes(const std::vector<Test>& tests, const TiledPoint& tiled) {
  return std::ranges::all_of(tests, [&](const Test& test) { return test(tiled); });
}

void Evaluator::tile_only(TiledPoint& tiled, PointSummary& summary) {
  tiled.tile_case();
  summary.measure(tiled);
  summary.kept = true;
  summary.run = RunState::kNotRun;
}

void Evaluator::tile_and_filter(TiledPoint& tiled, PointSummary& summary) const {
  tile_only(tiled, summary);
  summary.kept = filter_.keeps_tiling(tiled);
  if (!summary.kept || !filter_.reads_run()) return;
  execute(tiled, summary);
  summary.kept = filter_.keeps_run(tiled);
}

void Evaluator::evaluate(TiledPoint& tiled, PointSummary& summary) const {
  tile_and_filter(tiled, summary);
  if (summary.kept && !filter_.reads_run()) execute(tiled, summary);
}

void Evaluator::execute(TiledPoint& tiled, PointSummary& summary) const {
  if (!run_options_ || !tiled.result.accepted()) return;
  try {
    const RunReport& report = tiled.run.emplace(run(tiled.request, tiled.result, *run_options_, threads_));
    summary.run = report.passed() ? RunState::kPassed : RunState::kFailed;
    if (!report.passed()) summary.failure = report.failures.front();
  } catch (const NotRun&) {
    summary.run = RunState::kTooLarge;
  } catch (const Error& error) {
    fail("at {}: {}", tiled.space.text_of(tiled.point), error.what());
  }
}

}  // namespace tilecalc
