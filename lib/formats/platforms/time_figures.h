#pragma once

#include <optional>
#include <span>
#include <string>

#include "lib/base/json/node.h"
#include "lib/model/platform.h"
#include "lib/timing/figures.h"

// A platform's figures of time. The usual ones are in `platforms/time/`, which is read only when one is needed.
namespace tilecalc {

/// In the order of `timing::Figures`.
const Names& time_figure_names();
bool is_time_figure(std::string_view name);

struct TimeFigure {
  std::string_view name;
  double of_910b;
  double of_950;
  double least;  // that a profile may give
  std::string_view kind;
  std::string_view meaning;
};

std::span<const TimeFigure> time_figure_table();

timing::FigureValues time_figures(const Platform& platform);
void set_time_figures(const timing::FigureValues& values, Platform& platform);

TimeSetting read_time_setting(std::string_view name, const json::Node& value);
json::Object time_settings_json(const Platform& platform);

/// Names the platform for "no device timing covers ", unless it is a part of a kind that timings do cover.
std::optional<std::string> unchecked_chip(const Platform& platform);

}  // namespace tilecalc
