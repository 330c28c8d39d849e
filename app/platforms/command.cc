#include "app/common/result_text.h"
#include "app/common/shared_flags.h"
#include "lib/base/json/write.h"
#include "lib/base/numbers.h"
#include "lib/formats/platforms/parts.h"
#include "lib/formats/platforms/time_figures.h"
#include "ops/operators.h"

namespace tilecalc::app {
namespace {

std::string parts_text() {
  std::vector<Row> rows = {{"name", "soc", "cube", "vector", "UB", "L1", "L0C", "L2"}};
  for (const Platform& part : built_in_parts()) {
    rows.push_back({part.name, std::string(to_text(part.soc)), std::to_string(part.cube_cores),
                    std::to_string(part.vector_cores), size_text(part.ub_size), size_text(part.l1_size),
                    size_text(part.l0c_size), size_text(part.l2_size),
                    &part == &default_part(part.soc) ? "the family's default" : ""});
  }
  return table_text(rows);
}

std::string figures_text(const Platform& platform, const std::vector<std::string>& assumed, const Console& console) {
  std::vector<Row> rows = {{"soc", std::string(to_text(platform.soc))}};
  for (const PlatformFigure& figure : kPlatformFigures) {
    const int64_t value = platform.*figure.member;
    rows.push_back({std::string(figure.name), figure.is_size ? bytes_text(value) : std::to_string(value)});
  }
  rows.push_back({"UB offered", bytes_text(platform.ub_offered())});
  rows.push_back({"L1 offered", bytes_text(platform.l1_offered())});
  rows.push_back({"system workspace", bytes_text(platform.system_workspace())});
  for (const std::string& sentence : assumed) rows.push_back({"assumed", sentence});
  return fmt::format("{}\n{}", console.styled(Style::kHeading, printable(platform.name)), table_text(rows, "  "));
}

struct Options : ListOptions {
  bool time = false;
};

std::string time_figures_text(const Platform& platform, bool as_json) {
  const timing::FigureValues values = time_figures(platform);
  std::vector<Row> rows = {{"figure of the estimate", "value", "kind", "meaning"}};
  json::Value object;
  for (size_t index = 0; index < values.size(); ++index) {
    const TimeFigure& figure = time_figure_table()[index];
    const bool is_set = std::ranges::count(platform.time_settings, index, &TimeSetting::figure) > 0;
    rows.push_back({std::string(figure.name), fmt::format("{}", values[index]),
                    std::string(is_set ? "given" : figure.kind), std::string(figure.meaning)});
    object.add(figure.name, values[index]);
  }
  return as_json ? json::to_line(object) + '\n' : table_text(rows);
}

ExitCode list_platforms(const Options& options, const Context& context) {
  Console& console = context.console;
  if (options.time && !options.name) fail("--time needs a platform, as in: tilecalc platforms 910B1 --time");
  if (options.name) {
    // The defaults of a profile depend on the operator. This takes the first operator's, and `assumed` says so.
    const Profile profile = find_profile(*options.name);
    std::vector<std::string> assumed;
    const Platform platform = resolve_platform(&profile, {}, **built_in_operators().begin(), assumed);
    if (options.time) {
      console.print(time_figures_text(platform, options.json));
    } else {
      console.print(options.json ? json::to_line(profile_json(platform)) + '\n'
                                 : figures_text(platform, assumed, console));
    }
  } else if (options.json) {
    for (const Platform& part : built_in_parts()) console.print(json::to_line(profile_json(part)) + '\n');
  } else {
    console.print(parts_text());
  }
  return ExitCode::kFine;
}

void add_flags(Flags& flags, Context& /*context*/, Options& options) {
  add_list_flags(flags, "A part, a family or a profile file", options);
  flags.toggle("--time", "Print the platform's figures for the estimate of the time", options.time);
}

}  // namespace

Action platforms_command(Flags& flags, Context& context) {
  return declare_command(flags, context, add_flags, list_platforms);
}

}  // namespace tilecalc::app
