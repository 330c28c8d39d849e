#include "lib/formats/platforms/profile.h"

#include <algorithm>
#include <bit>
#include <filesystem>
#include <map>

#include "lib/base/files/line_reader.h"
#include "lib/base/json/parse.h"
#include "lib/formats/platforms/cann_profile.h"
#include "lib/formats/platforms/parts.h"
#include "lib/formats/platforms/time_figures.h"
#include "lib/model/atlas_product.h"

namespace tilecalc {
namespace {

constexpr PlatformFigure kCoreCount{.name = "core_count", .member = nullptr, .limit = kMaxCores, .is_size = false};

int64_t read_figure(const PlatformFigure& figure, const json::Node& node) {
  std::optional<int64_t> value;
  if (figure.is_size && node.value().is<std::string>()) {
    value = parse_size(node.string());
    if (!value) node.fail_expecting("a size in bytes, such as 196608 or \"192KiB\"");
  } else {
    value = node.integer();
  }
  if (figure.member == &Platform::block_size) {
    if (*value < 16 || *value > figure.limit || !std::has_single_bit(static_cast<uint64_t>(*value))) {
      node.fail(fmt::format("{} is not a power of two from 16 to {}", *value, figure.limit));
    }
  } else if (*value < 0) {
    node.fail(fmt::format("{} is negative", *value));
  } else if (*value > figure.limit) {
    node.fail(fmt::format("{} is above the limit of {}", *value, figure.limit));
  }
  return *value;
}

/// Lists a family's parts, for a message.
std::string parts_text(std::string_view family) {
  constexpr size_t kMostListed = 8;
  const auto soc = parse_soc(family);
  if (!soc) return "no part is built in, so give its platform_config .ini";
  const Names parts = parts_of(*soc);
  return parts.size() > kMostListed ? fmt::format("{} to {}", parts.front(), parts.back()) : join(parts, ", ");
}

/// Looks up the name of a part, or of a family or a product, which stands for one of its parts.
std::optional<Profile> profile_named(std::string_view name) {
  Profile profile;
  profile.base = find_part(name);
  if (profile.base != nullptr) return profile;
  const auto family = parse_soc(name);
  if (!family) return std::nullopt;
  profile.base = &default_part(*family);
  // A series, such as Atlas A2, is another name of its family.
  const AtlasProduct* product = find_product(name);
  if (product != nullptr && !product->is_series) {
    if (!product->usual_part.empty()) profile.base = find_part(product->usual_part);
    profile.assumed.push_back(
        fmt::format("{} has a chip of the family {} ({}), and {} is used; npu-smi info shows the part", product->name,
                    *family, parts_text(product->family), profile.base->name));
    return profile;
  }
  profile.assumed.push_back(
      fmt::format("{} is the family {}, so its default part {} is used", in_quotes(name), *family, profile.base->name));
  return profile;
}

std::string unknown_platform(std::string_view name) {
  if (const auto soc = parse_other_soc(name)) {
    return fmt::format("{} is the family {}: {}", in_quotes(name), *soc, parts_text(to_text(*soc)));
  }
  std::map<std::string_view, Names> by_family;
  for (const AtlasProduct& product : products_like(name)) by_family[product.family].push_back(product.name);
  if (!by_family.empty()) {
    return fmt::format("{} names no one built-in part; it may be {}", in_quotes(name),
                       join(by_family, "; or ", [](const auto& entry) {
                         return fmt::format("{}, of the family {} ({})", join(entry.second, " or "), entry.first,
                                            parts_text(entry.first));
                       }));
  }
  Names known = names_of(built_in_parts());
  std::ranges::copy(soc_names(), std::back_inserter(known));
  return unknown_name("platform", name, known);
}

Profile parse_profile(std::string_view text) {
  const json::Value document = json::parse(text);
  const json::Node root(document);
  root.require_unique_keys();
  return read_profile(root);
}

/// Returns the part that supplies the platform figures that a profile does not set.
Platform starting_point(const Profile& profile, const PlatformUser& op, std::vector<std::string>& assumed) {
  if (profile.base != nullptr) return *profile.base;
  const bool is_whole = std::ranges::all_of(profile.settings.figures, &std::optional<int64_t>::has_value);
  if (profile.soc && !has_parts(*profile.soc)) {
    Platform part = *find_part(op.home_part);
    if (!is_whole) {
      assumed.push_back(fmt::format("{} has no built-in part, so the figures that the profile lacks are those of {}",
                                    *profile.soc, part.name));
    }
    part.name = "custom";
    return part;
  }
  if (profile.soc) {
    const Platform& part = default_part(*profile.soc);
    if (!is_whole) {
      assumed.push_back(
          fmt::format("the profile has no base, so the figures that it lacks are those of {}, the default part of {}",
                      part.name, part.soc));
    }
    return part;
  }
  Platform part = *find_part(op.home_part);
  assumed.push_back(
      fmt::format("the profile has neither base nor soc, so it starts from {}, the home part of {}, and tiling is "
                  "offered the whole of ub_size and l1_size",
                  part.name, op.name));
  part.name = "custom";
  part.reserved_bytes = 0;
  return part;
}

/// Without a base, the figures of time are those of the part of the same name, so that a whole profile stays that part.
void settle_time_figures(const Profile* profile, const FigureSettings& overrides, Platform& platform) {
  const Platform* base = profile != nullptr ? profile->base : nullptr;
  const bool is_renamed = base != nullptr && base->soc == platform.soc && base->name != platform.name;
  if (!is_renamed && overrides.of_time.empty() && (profile == nullptr || profile->settings.of_time.empty())) return;
  timing::FigureValues values = time_figures(is_renamed ? *base : platform);
  for (const FigureSettings* settings : {profile != nullptr ? &profile->settings : &overrides, &overrides}) {
    for (const auto& [figure, value] : settings->of_time) values.at(figure) = value;
  }
  set_time_figures(values, platform);
}

json::Value figures_json(const Platform& platform, bool with_soc) {
  json::Value object;
  object.add("name", platform.name);
  if (with_soc) object.add("soc", to_text(platform.soc));
  for (const PlatformFigure& figure : kPlatformFigures) object.add(figure.name, platform.*figure.member);
  for (const auto& [name, value] : time_settings_json(platform)) object.add(name, value);
  return object;
}

}  // namespace

Names figure_names() {
  Names names = names_of(kPlatformFigures);
  names.push_back(kCoreCount.name);
  std::ranges::copy(time_figure_names(), std::back_inserter(names));
  return names;
}

const Names& readable_figures() {
  static const Names all = [] {
    Names names = names_of(kPlatformFigures);
    names.insert(names.end(), {"ub_offered", "l1_offered"});
    return names;
  }();
  return all;
}

int64_t figure_value(const Platform& platform, size_t readable_figure) {
  if (readable_figure < kPlatformFigures.size()) return platform.*kPlatformFigures.at(readable_figure).member;
  return readable_figure == kPlatformFigures.size() ? platform.ub_offered() : platform.l1_offered();
}

bool is_figure(std::string_view name) {
  return name == kCoreCount.name || index_of(kPlatformFigures, name) || is_time_figure(name);
}

void FigureSettings::set(std::string_view name, const json::Node& value) {
  if (name == kCoreCount.name) {
    core_count = read_figure(kCoreCount, value);
  } else if (const auto index = index_of(kPlatformFigures, name)) {
    figures.at(*index) = read_figure(kPlatformFigures.at(*index), value);
  } else if (is_time_figure(name)) {
    of_time.push_back(read_time_setting(name, value));
  } else {
    value.fail(unknown_name("platform figure", name, figure_names()));
  }
}

void FigureSettings::set(std::string_view assignment) {
  const size_t equals = assignment.find('=');
  if (equals == std::string_view::npos) fail("expected FIELD=VALUE, as in ub_size=128KiB");
  const std::string_view text = trim(assignment.substr(equals + 1));
  const auto integer = parse_integer(text);
  const std::string_view name = trim(assignment.substr(0, equals));
  json::Value value = integer ? json::Value(*integer) : json::Value(text);
  if (const auto real = parse_real(text); real && is_time_figure(name)) value = *real;
  set(name, json::Node(value));
}

void apply_figures(const FigureSettings& settings, CoreKind kind, Platform& platform) {
  for (size_t index = 0; index < kPlatformFigures.size(); ++index) {
    if (const auto& value = settings.figures[index]) platform.*kPlatformFigures[index].member = *value;
  }
  if (!settings.core_count) return;
  const int64_t count = *settings.core_count;
  if (kind == CoreKind::kCube) platform.cube_cores = count;
  platform.vector_cores = kind == CoreKind::kCube ? 2 * count : count;
  for (size_t index = 0; index < kPlatformFigures.size(); ++index) {
    const PlatformFigure& figure = kPlatformFigures[index];
    if (const auto& value = settings.figures[index]; value && *value != platform.*figure.member) {
      fail("core_count {} makes {} {}, which is also given as {}", count, figure.name, platform.*figure.member, *value);
    }
  }
}

Profile read_profile(const json::Node& object) {
  if (auto profile = read_hardware_info(object)) return *std::move(profile);
  const Names settings = figure_names();
  Names keys = settings;
  keys.insert(keys.end(), {"name", "base", "soc", "$schema"});
  object.allow_only(keys);

  Profile profile;
  if (const auto base = object.find("base")) {
    const auto named = profile_named(base->string());
    if (!named) base->fail(unknown_platform(base->string()));
    profile = *named;
  }
  if (const auto name = object.find("name")) profile.name = name->string();
  if (const auto soc = object.find("soc")) {
    profile.soc = parse_soc(soc->string());
    if (!profile.soc) profile.soc = parse_other_soc(soc->string());
    if (!profile.soc) soc->fail(unknown_name("soc", soc->string(), soc_names()));
  }
  for (const std::string_view name : settings) {
    if (const auto value = object.find_even_null(name)) profile.settings.set(name, *value);
  }
  return profile;
}

Profile find_profile(const std::string& text, const std::string& origin) {
  if (trim(text).starts_with('{')) return parse_profile(text);
  if (auto named = profile_named(text)) return *std::move(named);
  const std::string path = path_from(origin, text);
  std::error_code ignored;
  const bool is_name = text.find_first_of("./") == std::string::npos || find_product(text) != nullptr;
  if (is_name && !std::filesystem::is_regular_file(path, ignored)) {
    throw Error(unknown_platform(text));
  }
  // A case's file must not make the tool wait on a pipe; the command line may, as with <(jq ...).
  LineReader lines(origin.empty() ? InputFile::open_stream(path) : InputFile::open_regular(path));
  try {
    const std::string document = read_document(lines);
    return is_platform_config(document) ? read_platform_config(document) : parse_profile(document);
  } catch (const json::LineError& error) {
    fail("{}:{}: {}", lines.name(), error.line(), error.what());
  }
}

Platform resolve_platform(const Profile* profile, const FigureSettings& overrides, const PlatformUser& op,
                          std::vector<std::string>& assumed) {
  Platform platform;
  if (profile == nullptr) {
    platform = *find_part(op.home_part);
    assumed.push_back(fmt::format("no platform is given, so {} runs on its home part, {}", op.name, platform.name));
  } else {
    assumed.insert(assumed.end(), profile->assumed.begin(), profile->assumed.end());
    platform = starting_point(*profile, op, assumed);
    if (profile->name) platform.name = *profile->name;
    if (profile->soc) {
      platform.soc = *profile->soc;
      platform.reserved_bytes = facts_of(platform.soc).reserved_bytes;
    }
    apply_figures(profile->settings, op.kind, platform);
  }
  apply_figures(overrides, op.kind, platform);
  settle_time_figures(profile, overrides, platform);
  const Platform* namesake = find_part(platform.name);
  platform.built_in = namesake != nullptr && *namesake == platform;
  return platform;
}

const Platform* base_of(const Platform& platform) {
  const Platform* part = find_part(platform.name);
  return part != nullptr && part->soc == platform.soc && part->reserved_bytes == platform.reserved_bytes ? part
                                                                                                         : nullptr;
}

json::Object changed_figures(const Platform& platform, const Platform& base) {
  // Only a cube operator's `core_count` can give more than `kMaxCores` vector cores, so it is written back as that.
  const bool by_core_count = platform.vector_cores > kMaxCores;
  json::Object changed;
  if (by_core_count) changed.emplace_back(kCoreCount.name, platform.cube_cores);
  for (const PlatformFigure& figure : kPlatformFigures) {
    if (base.*figure.member == platform.*figure.member || (by_core_count && !figure.is_size)) continue;
    changed.emplace_back(figure.name, platform.*figure.member);
  }
  std::ranges::move(time_settings_json(platform), std::back_inserter(changed));
  return changed;
}

json::Value platform_json(const Platform& platform) { return figures_json(platform, true); }

json::Value profile_json(const Platform& platform) {
  return figures_json(platform, platform.reserved_bytes == facts_of(platform.soc).reserved_bytes);
}

}  // namespace tilecalc
