#include "app/common/result_text.h"

#include <utility>

#include "lib/analysis/diff/differences.h"
#include "lib/base/json/write.h"
#include "lib/base/numbers.h"
#include "lib/formats/cases/case_writer.h"
#include "lib/formats/platforms/parts.h"
#include "lib/formats/platforms/time_figures.h"
#include "lib/formats/results/result_json.h"
#include "lib/formats/tiling_data.h"

namespace tilecalc::app {
namespace {

/// Lists the platform figures that differ from the part of the same name, or all of them if there is no such part.
std::string figures_text(const Platform& platform, CoreKind kind) {
  const Platform* namesake = find_part(platform.name);
  std::vector<std::string> figures;
  if (namesake == nullptr || namesake->soc != platform.soc) figures.push_back(fmt::format("soc={}", platform.soc));
  for (const PlatformFigure& figure : kPlatformFigures) {
    if (namesake == nullptr || namesake->*figure.member != platform.*figure.member) {
      figures.push_back(fmt::format("{}={}", figure.name, platform.*figure.member));
    }
  }
  for (const TimeSetting& setting : platform.time_settings) {
    figures.push_back(fmt::format("{}={}", time_figure_names()[setting.figure], setting.value));
  }
  const std::string l1 = kind == CoreKind::kCube ? fmt::format(" and {} of L1", platform.l1_offered()) : "";
  figures.push_back(fmt::format("(tiling is offered {} bytes of UB{})", platform.ub_offered(), l1));
  return join(figures, " ");
}

void add_fields(const json::Object& fields, const std::string& indent, std::vector<Row>& rows) {
  for (const auto& [name, value] : fields) {
    if (const auto* members = value.get_if<json::Object>()) {
      rows.push_back({indent + name, ""});
      add_fields(*members, indent + "  ", rows);
    } else if (!value.is_null()) {
      rows.push_back({indent + name, json::to_bare_text(value)});
    }
  }
}

void add_edits(Facts& facts, const Plan& own, const Plan& edited) {
  constexpr size_t kMostShown = 8;
  constexpr size_t kLongest = 160;
  const std::vector<Difference> differences = differences_between(own, edited);
  std::string_view label = "edited";
  for (const Difference& difference : std::span(differences).first(std::min(differences.size(), kMostShown))) {
    facts.push_back({std::exchange(label, ""), shortened(change_text(difference), kLongest)});
  }
  if (differences.empty()) facts.push_back({label, "to the very tiling that the operator chooses"});
  if (differences.size() > kMostShown) {
    facts.push_back({"", fmt::format("and {} more", differences.size() - kMostShown)});
  }
}

void add_route(Sheet& sheet, const Route& route) {
  sheet.add("route", fmt::format("{} (CANN's own choice)", sheet.styled(Style::kHeading, route.path)));
  json::Object details = json::Node(route.details()).object();
  std::erase_if(details, [](const json::Member& member) { return member.key == "path"; });
  sheet.add_lines(fields_text(details));
}

void add_plan(Sheet& sheet, const Plan& plan) {
  sheet.add("tiling key", sheet.styled(Style::kHeading, std::to_string(plan.key)));
  sheet.add("block dim", sheet.styled(Style::kHeading, std::to_string(plan.block_dim)));
  sheet.add("workspace", plan.workspace_size < 0 ? std::to_string(static_cast<uint64_t>(plan.workspace_size))
                                                 : bytes_text(plan.workspace_size));
  if (plan.schedule_mode) sheet.add("schedule", fmt::format("mode {}", *plan.schedule_mode));
  sheet.add("tiling data", fmt::format("{} bytes", plan.data.bytes().size()));
  sheet.add_lines(fields_text(tiling_json(plan.data.layout(), plan.data.bytes())));
}

void add_output(Sheet& sheet, const OutputReport& output, std::string_view golden_source) {
  constexpr size_t kValuesOfLine = 8;
  const auto element_text = [&](double value) { return json::to_bare_text(element_json(output.type.dtype, value)); };
  sheet.add("output", fmt::format("{}: {} {}", output.name, output.type.dtype, output.type.shape));
  std::vector<Row> lines;
  for (size_t index = 0; index < output.values.size(); ++index) {
    if (index % kValuesOfLine == 0) lines.emplace_back();
    lines.back().push_back(element_text(output.values[index]));
  }
  if (!lines.empty() && std::ssize(output.values) < output.type.shape.elements()) lines.back().emplace_back("...");
  sheet.add_lines(table_text(lines, "    "));

  std::vector<std::string> facts;
  if (const auto& spread = output.statistics.spread) {
    facts.push_back(
        fmt::format("min {}, max {}, mean {:.6g}", element_text(spread->min), element_text(spread->max), spread->mean));
  }
  if (output.statistics.nans > 0) facts.push_back(count_of(output.statistics.nans, "NaN"));
  if (const auto& comparison = output.comparison) {
    facts.push_back(fmt::format("largest error {:.3g} against the {}", comparison->max_error,
                                output.against_golden ? golden_source : "float64 reference"));
    if (output.sampled) {
      facts.push_back(fmt::format("a sample of {} values, from every tile, was compared", comparison->compared));
    }
  }
  sheet.add_lines(fmt::format("    {}\n", join(facts, "; ")));
}

/// Most kernels rely on automatic synchronisation in many places, so only the first of those is shown.
void add_tolerated(Sheet& sheet, const RunReport& run) {
  const auto automatic = std::ranges::count(run.tolerated, Hazard::kNeedsAutoSync, &RunProblem::hazard);
  bool has_shown_automatic = false;
  for (const RunProblem& problem : run.tolerated) {
    const bool is_automatic = problem.hazard == Hazard::kNeedsAutoSync;
    if (is_automatic && std::exchange(has_shown_automatic, true)) continue;
    const std::string more =
        is_automatic && automatic > 1 ? fmt::format(" (and {} more; see --json)", count_of(automatic - 1, "line")) : "";
    const bool has_own_label = run.execution.trace && problem.severity != Severity::kFailure;
    sheet.add(has_own_label && problem.severity == Severity::kNote ? Style::kFaint : Style::kWarning,
              has_own_label ? to_text(problem.severity) : "tolerated", to_text(problem) + more);
  }
}

void add_run(Sheet& sheet, const RunReport& run) {
  if (const auto& trace = run.execution.trace) {
    for (const std::string_view line : lines_of(trace->printed)) sheet.add("printed", printable(line));
  }
  for (const OutputReport& output : run.outputs) {
    if (output.type.shape.elements() > 0) {
      add_output(sheet, output, run.retiling.empty() ? "golden values" : "tiling of " + run.retiling);
    }
  }
  add_tolerated(sheet, run);
  for (const std::string& failure : run.failures) sheet.add(Style::kBad, "failure", failure);
  std::string verdict = run.passed() ? sheet.styled(Style::kGood, "passed") : sheet.styled(Style::kBad, "FAILED");
  if (run.against() == "none") {
    verdict += run.is_dry ? ", dry, so values not computed" : ", values not compared";
  } else if (run.criterion != Criterion::kDefault) {
    verdict += fmt::format(" by criterion {}", run.criterion);
  }
  sheet.add("run", fmt::format("{}: {} on {} in {:.3f} ms", verdict, count_of(run.execution.cores, "simulated core"),
                               count_of(run.threads, "thread"), run.seconds * 1000));
}

}  // namespace

std::string fields_text(const json::Value& fields) {
  constexpr size_t kMostInOneColumn = 20;
  std::vector<Row> rows;
  add_fields(json::Node(fields).object(), "", rows);
  if (rows.size() > kMostInOneColumn) {
    const size_t height = (rows.size() + 1) / 2;
    for (size_t index = height; index < rows.size(); ++index) {
      rows[index - height].insert(rows[index - height].end(), {"", rows[index][0], rows[index][1]});
    }
    rows.resize(height);
  }
  return table_text(rows, "    ");
}

std::string key_text(uint64_t key, const std::vector<TemplateArgument>& arguments) {
  if (arguments.empty()) return fmt::format("{}: a plain number, with no template parameters", key);
  const auto text_of = [](const TemplateArgument& argument) {
    const auto& [name, value, meaning] = argument;
    return meaning.empty() ? fmt::format("{} {}", name, value) : fmt::format("{} {} ({})", name, value, meaning);
  };
  return fmt::format("{}: {}", key, join(arguments, ", ", text_of));
}

std::string bytes_text(int64_t bytes) {
  return bytes < kKiB ? std::to_string(bytes) : fmt::format("{} ({})", bytes, size_text(bytes));
}

std::string title_of(const Case& request) {
  return printable(fmt::format("{}{}{} on {}", request.name, request.name.empty() ? "" : ": ",
                               case_to_shorthand(request), request.platform.name));
}

std::string_view source_remark(const Result& result) {
  if (!result.is_model) return "";
  if (!result.plan) return " (nothing is launched)";
  return result.route ? " (a model: this and the tiling below are tilecalc's own plan, not CANN's)"
                      : " (a model: CANN's formulas at a block size that CANN never sees)";
}

Facts assumption_facts(const Case& request, const Result& result) {
  Facts facts;
  if (!request.platform.built_in) facts.push_back({"platform", figures_text(request.platform, request.op->kind)});
  for (const std::string& sentence : request.assumed) facts.push_back({"assumed", sentence, Style::kFaint});
  for (const Message& sentence : result.assumed) facts.push_back({"assumed", sentence.text(), Style::kFaint});
  if (result.plan && result.plan->unedited) add_edits(facts, *result.plan->unedited, *result.plan);
  return facts;
}

Facts warning_facts(std::string_view label, const Warnings& warnings) {
  Facts facts;
  for (const Warning& warning : warnings) facts.push_back({label, to_text(warning), Style::kWarning});
  return facts;
}

Facts host_failure_facts(const Result& result) {
  Facts facts;
  for (const auto& [hazard, message] : result.warnings) {
    if (!is_host_failure(hazard) && hazard != Hazard::kClosedSource) continue;
    facts.push_back({"warning", fmt::format("{}: {}", hazard, meaning_of(hazard)), Style::kWarning});
  }
  return facts;
}

std::string result_text(const Case& request, const Result& result, const RunReport* run, const Console& console) {
  Sheet sheet(console);
  sheet.add_heading(title_of(request));
  sheet.add(assumption_facts(request, result));
  if (!result.accepted()) {
    sheet.add(Style::kBad, "rejected", result.reason.text());
    sheet.add(host_failure_facts(result));
    return sheet.text();
  }
  if (result.route) add_route(sheet, *result.route);
  sheet.add("strategy", fmt::format("{}{}", result.strategy_name(), source_remark(result)));
  if (result.plan) add_plan(sheet, *result.plan);
  sheet.add(warning_facts("warning", result.warnings));
  if (run != nullptr) {
    for (const std::string& sentence : run->assumed) sheet.add(Style::kFaint, "assumed", sentence);
    add_run(sheet, *run);
  }
  return sheet.text();
}

}  // namespace tilecalc::app
