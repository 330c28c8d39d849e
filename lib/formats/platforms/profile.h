#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lib/model/operator.h"

namespace tilecalc {

/// Returns the names in `kPlatformFigures`, `core_count`, and the names of the time model's figures.
Names figure_names();
bool is_figure(std::string_view name);

/// The figures that an expression can name are those of `kPlatformFigures`, `ub_offered` and `l1_offered`.
const Names& readable_figures();
int64_t figure_value(const Platform& platform, size_t readable_figure);

/// Platform figures that override those of a part.
struct FigureSettings {
  std::array<std::optional<int64_t>, kPlatformFigures.size()> figures{};
  std::optional<int64_t> core_count;
  std::vector<TimeSetting> of_time;  // a later one overrides an earlier

  /// Sets the platform figure `name`, or `core_count`. A size may have a unit.
  void set(std::string_view name, const json::Node& value);

  /// Sets a platform figure from FIELD=VALUE, as in ub_size=128KiB.
  void set(std::string_view assignment);
};

/// Sets the figures that tiling reads. `kind` says which cores `core_count` counts.
void apply_figures(const FigureSettings& settings, CoreKind kind, Platform& platform);

/// A platform as the user gave it. It becomes a `Platform` once the operator is known.
struct Profile {
  std::optional<std::string> name;
  const Platform* base = nullptr;
  std::optional<Soc> soc;
  FigureSettings settings;
  std::vector<std::string> assumed;
};

/// Returns the family, if the profile names one or a part.
inline std::optional<Soc> soc_of(const Profile& profile) {
  return profile.soc || profile.base == nullptr ? profile.soc : profile.base->soc;
}

Profile read_profile(const json::Node& object);

/// Reads a part's or family's name, inline JSON, or the path of a JSON or .ini file relative to the file `origin`.
Profile find_profile(const std::string& text, const std::string& origin = {});

/// What a platform is wanted for: an operator, or a program that launches kernels.
struct PlatformUser {
  PlatformUser(const Operator& op) : name(op.name), home_part(op.home_part), kind(op.kind) {}
  PlatformUser(std::string_view own_name, std::string_view part) : name(own_name), home_part(part) {}

  std::string_view name;
  std::string_view home_part;
  CoreKind kind = CoreKind::kVector;
};

/// Builds the platform for `op`. `profile` is null if the case names none. `overrides` come from the command line.
Platform resolve_platform(const Profile* profile, const FigureSettings& overrides, const PlatformUser& op,
                          std::vector<std::string>& assumed);

/// Returns the part of the same name if the platform differs from it only in platform figures, or else nullptr.
const Platform* base_of(const Platform& platform);

/// Returns the settings that turn `base` into `platform`.
json::Object changed_figures(const Platform& platform, const Platform& base);

/// Writes the name, the soc and every platform figure.
json::Value platform_json(const Platform& platform);

/// Writes a profile that reads back as `platform`. Naming a `soc` reserves some of UB and L1, so the `soc` is left out
/// if the platform lacks that reserve.
json::Value profile_json(const Platform& platform);

}  // namespace tilecalc
