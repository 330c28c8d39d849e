#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lib/base/json/node.h"
#include "lib/model/case.h"

// A case's `CallSettings`, in JSON and in shorthand.
namespace tilecalc {

inline constexpr auto kCallSettingKeys = std::to_array<std::string_view>(
    {"caller", "tiling_only", "deterministic", "compile_info", "compile_info_bytes", "by_position"});

/// Reads the settings among the keys of a case.
CallSettings read_call_settings(const json::Node& object);

/// Returns the settings that differ from their defaults.
json::Object call_settings_json(const CallSettings& settings);

/// Returns true if shorthand means the setting by this name. An operator's own parameter of that name wins.
bool names_call_setting(std::string_view name, const Signature& signature);

/// Returns `NAME=VALUE`, quoted for a shell, for each setting that differs from its default and that shorthand can
/// name.
std::vector<std::string> call_setting_arguments(const CallSettings& settings, const Signature& signature);

/// Returns true if those arguments give all the settings, on one line.
bool call_settings_fit_in_shorthand(const CallSettings& settings, const Signature& signature);

}  // namespace tilecalc
