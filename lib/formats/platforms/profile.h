#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lib/model/operator.h"

namespace tilecalc {

/// Those of `kPlatformFigures`, and `core_count`.
Names figure_names();
bool is_figure(std::string_view name);

/// Figures that replace a part's own.
struct FigureSettings {
  std::array<std::optional<int64_t>, kPlatformFigures.size()> figures{};
  std::optional<int64_t> core_count;

  /// Takes a figure's name or `core_count`; a size may have a unit.
  void set(std::string_view name, const json::Node& value);

  /// Takes FIELD=VALUE.
  void set(std::string_view assignment);
};

/// A platform as the user gave it. It becomes a `Platform` once the operator is known.
struct Profile {
  std::optional<std::string> name;
  const Platform* base = nullptr;
  std::optional<Soc> soc;
  FigureSettings settings;
  std::vector<std::string> assumed;
};

Profile read_profile(const json::Node& object);

/// From the name of a part or a family, a JSON object's text, or the path of a JSON or .ini file as seen from the file
/// `origin`.
Profile find_profile(const std::string& text, const std::string& origin = {});

/// `profile` is null if the case names no platform. `overrides` are those of the command line.
Platform resolve_platform(const Profile* profile, const FigureSettings& overrides, const Operator& op,
                          std::vector<std::string>& assumed);

/// The built-in of the same name, if the platform differs from it in figures alone; else null.
const Platform* base_of(const Platform& platform);

/// The settings that make `base` into `platform`, as an object.
json::Object changed_figures(const Platform& platform, const Platform& base);

/// The name, the soc and every figure.
json::Value platform_json(const Platform& platform);

/// The same as a profile that gives the platform back. A `soc` would take back memory that tiling is offered whole, so
/// there it is left out.
json::Value profile_json(const Platform& platform);

}  // namespace tilecalc
