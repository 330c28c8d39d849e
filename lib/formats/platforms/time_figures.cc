#include "lib/formats/platforms/time_figures.h"

#include <algorithm>
#include <map>

#include "lib/base/format.h"
#include "lib/base/numbers.h"
#include "lib/formats/platforms/parts.h"

namespace tilecalc {
namespace {

constexpr double kLargestFigure = 1e9;

/// Gives the cells of each row after the header.
std::vector<Names> rows_of(std::string_view table) {
  std::vector<Names> rows;
  for (const std::string_view line : lines_of(table)) {
    if (!line.starts_with('#')) rows.push_back(split(line, "\t"));
  }
  rows.erase(rows.begin());
  return rows;
}

/// The figures that the table leaves out are each part's own.
double number_in(std::string_view cell) { return parse_real(cell).value_or(0); }

struct Part {
  std::array<double, 3> own;  // the first three figures
  bool is_checked;
};

const Part* part_named(std::string_view name) {
  static const auto parts = [] {
    std::map<std::string_view, Part> all;
    for (const Names& row : rows_of(
#include "time_parts.inc"
             )) {
      all[row.at(0)] = {{number_in(row.at(1)), number_in(row.at(2)), number_in(row.at(3))}, row.at(4) == "yes"};
    }
    return all;
  }();
  const auto found = parts.find(name);
  return found != parts.end() ? &found->second : nullptr;
}

timing::FigureValues usual_figures(const Platform& platform) {
  timing::FigureValues values{};
  std::ranges::transform(time_figure_table(), values.begin(),
                         platform.soc == Soc::kAscend950 ? &TimeFigure::of_950 : &TimeFigure::of_910b);
  const Platform* namesake = find_part(platform.name);
  const bool is_part = namesake != nullptr && namesake->soc == platform.soc;
  if (const Part* part = part_named(is_part ? std::string_view(namesake->name) : facts_of(platform.soc).default_part)) {
    std::ranges::copy(part->own, values.begin());
  }
  return values;
}

size_t position_of(std::string_view name) {
  return std::ranges::find(time_figure_names(), name) - time_figure_names().begin();
}

}  // namespace

const Names& time_figure_names() {
  static const Names names = names_of(layout_of<timing::Figures>().fields);
  return names;
}

bool is_time_figure(std::string_view name) { return position_of(name) < time_figure_names().size(); }

std::span<const TimeFigure> time_figure_table() {
  static const auto table = [] {
    std::vector<TimeFigure> all(time_figure_names().size());
    for (const Names& row : rows_of(
#include "time_figures.inc"
             )) {
      all.at(position_of(row.at(0))) = {.name = row.at(0),
                                        .of_910b = number_in(row.at(1)),
                                        .of_950 = number_in(row.at(2)),
                                        .least = number_in(row.at(3)),
                                        .kind = row.at(4),
                                        .meaning = row.at(5)};
    }
    return all;
  }();
  return table;
}

timing::FigureValues time_figures(const Platform& platform) {
  timing::FigureValues values = usual_figures(platform);
  for (const auto& [figure, value] : platform.time_settings) values.at(figure) = value;
  return values;
}

void set_time_figures(const timing::FigureValues& values, Platform& platform) {
  const timing::FigureValues usual = usual_figures(platform);
  platform.time_settings.clear();
  for (size_t figure = 0; figure < values.size(); ++figure) {
    if (values[figure] != usual[figure]) platform.time_settings.push_back({.figure = figure, .value = values[figure]});
  }
}

TimeSetting read_time_setting(std::string_view name, const json::Node& value) {
  const TimeSetting setting{.figure = position_of(name), .value = value.real()};
  const double least = time_figure_table()[setting.figure].least;
  if (setting.value >= least && setting.value <= kLargestFigure) return setting;
  value.fail(fmt::format("{} is not from {} to {}", setting.value, least, kLargestFigure));
}

json::Object time_settings_json(const Platform& platform) {
  json::Object settings;
  for (const auto& [figure, value] : platform.time_settings) settings.emplace_back(time_figure_names()[figure], value);
  return settings;
}

std::optional<std::string> unchecked_chip(const Platform& platform) {
  if (!platform.built_in) return "a platform that is no built-in part";
  const Part* part = part_named(platform.name);
  return part != nullptr && part->is_checked ? std::nullopt : std::optional(platform.name);
}

}  // namespace tilecalc
