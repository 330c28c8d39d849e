#include "app/tune/render.h"

#include <cmath>

#include "app/common/estimate_text.h"
#include "app/common/reproduce.h"
#include "app/common/result_text.h"
#include "lib/formats/results/result_json.h"

namespace tilecalc::app {
namespace {

const Estimate& estimate_of(const Candidate& candidate) {
  return candidate.explanation.estimate.value();  // NOLINT(bugprone-unchecked-optional-access): it was ranked by that
}

std::string ranking_text(const Tuner& tuner) {
  std::vector<Row> rows = {{"estimate", "speedup", "bound", "change"}};
  for (const auto& [point, candidate, speedup] : tuner.ranking()) {
    rows.push_back({time_text(candidate->microseconds()), fmt::format("{:.2f}", speedup), estimate_of(*candidate).bound,
                    point.empty() ? "none" : printable(to_text(point))});
  }
  return table_text(rows, Sheet::kUnderValues);
}

}  // namespace

std::string tuning_text(const Tuner& tuner, const Console& console) {
  Sheet sheet(console);
  sheet.add_heading(title_of(tuner.own().request));
  sheet.add(estimate_facts(estimate_of(tuner.own())));
  sheet.add("tried", fmt::format("{}, of which {} unsound", count_of(tuner.tried(), "tiling"),
                                 tuner.unsound() == 1 ? "1 is" : fmt::format("{} are", tuner.unsound())));
  for (const std::string& note : tuner.notes()) sheet.add("", printable(note));
  if (tuner.ranking().empty()) return sheet.text();
  sheet.add("best", "each of these has passed a run");
  sheet.add_lines(ranking_text(tuner));
  const RankedTiling& best = tuner.ranking().front();
  if (!best.is_recommended()) {
    sheet.add("advice",
              fmt::format("keep the tiling, since none gains more than {:.0f}%, which is the estimate's noise",
                          100 * kEstimateNoise));
    return sheet.text();
  }
  const Estimate& estimate = estimate_of(*best.candidate);
  sheet.add(Style::kGood, "advice",
            fmt::format("{} is {:.2f} times as fast, by the estimate", printable(to_text(best.point)), best.speedup));
  if (estimate.unchecked != estimate_of(tuner.own()).unchecked && !estimate.is_checked()) {
    sheet.add("", "unchecked: " + unchecked_text(estimate));
  }
  sheet.add("", explaining_command(best.candidate->request));
  return sheet.text();
}

json::Value ranked_json(const RankedTiling& ranked) {
  const Candidate& candidate = *ranked.candidate;
  json::Value row = result_json(candidate.request, candidate.result, candidate.run ? &*candidate.run : nullptr);
  row.add("explain", explanation_json(candidate.result, candidate.explanation));
  json::Value& point = row.add("point", json::Object());
  for (const auto& [axis, value] : ranked.point) point.add(axis, value);
  row.add("speedup", std::round(ranked.speedup * 1000) / 1000);
  row.add("recommended", ranked.is_recommended());
  row.add("command", explaining_command(candidate.request));
  return row;
}

}  // namespace tilecalc::app
