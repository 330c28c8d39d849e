#include "lib/formats/platforms/cann_profile.h"

#include <algorithm>
#include <cctype>

#include "lib/base/files/ini.h"
#include "lib/base/json/write.h"
#include "lib/formats/platforms/parts.h"

namespace tilecalc {
namespace {

constexpr int64_t kDefaultVectorLength = 256;
constexpr std::string_view kSeparateCores = "CubeCore,VectorCore";

/// Finds a key in any spelling, but prefers the exact one, as CANN is case-sensitive. The first duplicate wins.
std::optional<json::Node> find_key(const json::Node& object, std::string_view key) {
  if (auto exact = object.find_even_null(key)) return exact;
  for (const auto& [name, value] : object.object()) {
    if (letters_and_digits(name) == letters_and_digits(key)) return object.at(value);
  }
  return std::nullopt;
}

json::Node require_key(const json::Node& object, std::string_view key, std::string_view kind = "key") {
  const auto found = find_key(object, key);
  if (!found) object.fail(fmt::format("the {} '{}' is missing", kind, key));
  return *found;
}

void set_constant(Profile& profile, std::string_view figure, int64_t number) {
  const json::Value value = number;
  profile.settings.set(figure, json::Node(value));
}

Soc read_family(const json::Node& name) {
  const std::string text = json::to_bare_text(name.value());
  if (const auto soc = parse_soc(text)) return *soc;
  if (const Platform* part = find_part(text)) return part->soc;
  name.fail(unknown_name("soc", text, soc_names()));
}

bool has_separate_cores(const json::Node& object) {
  const auto list = find_key(object, "core_type_list");
  if (!list) return false;
  if (list->string() == kSeparateCores) return true;
  const std::string letters = letters_and_digits(list->string());
  if (letters == "cubecorevectorcore" || list->string().starts_with(kSeparateCores)) {
    list->fail(fmt::format("CANN counts the two kinds of core apart only for exactly '{}', and this is {}",
                           kSeparateCores, in_quotes(list->string())));
  }
  return false;
}

void read_cores(const json::Node& object, std::string_view shared_count, Profile& profile) {
  const bool apart = has_separate_cores(object);
  profile.settings.set("cube_cores", require_key(object, apart ? "cube_core_cnt" : shared_count));
  profile.settings.set("vector_cores", require_key(object, apart ? "vector_core_cnt" : shared_count));
}

}  // namespace

bool is_platform_config(std::string_view text) {
  return !trim(text).starts_with('{') && std::ranges::any_of(split(text, "\n"), [](std::string_view line) {
    line = trim(line);
    return drop_prefix(line, "[") && !line.empty() && std::isalpha(static_cast<unsigned char>(line.front())) != 0;
  });
}

Profile read_platform_config(std::string_view text) {
  const json::Value document = parse_ini(text);
  const json::Node root(document);
  const json::Node version = require_key(root, "version", "section");
  const json::Node chip = require_key(root, "SoCInfo", "section");
  const json::Node core = require_key(root, "AICoreSpec", "section");

  Profile profile;
  profile.name = json::to_bare_text(require_key(version, "SoC_version").value());
  profile.soc = read_family(require_key(version, "Short_SoC_version"));
  read_cores(chip, "ai_core_cnt", profile);
  profile.settings.set("l2_size", require_key(chip, "l2_size"));
  profile.settings.set("ub_size", require_key(core, "ub_size"));
  profile.settings.set("l1_size", require_key(core, "l1_size"));
  profile.settings.set("l0a_size", require_key(core, "l0_a_size"));
  profile.settings.set("l0b_size", require_key(core, "l0_b_size"));
  profile.settings.set("l0c_size", require_key(core, "l0_c_size"));
  profile.settings.set("block_size", require_key(core, "ubblock_size"));
  set_constant(profile, "bt_size", 0);
  set_constant(profile, "vector_length", kDefaultVectorLength);
  if (const auto size = find_key(core, "bt_size")) profile.settings.set("bt_size", *size);
  if (const auto width = find_key(core, "vector_reg_width")) profile.settings.set("vector_length", *width);
  return profile;
}

std::optional<Profile> read_hardware_info(const json::Node& object) {
  const json::Node info = find_key(object, "hardware_info").value_or(object);
  if (&info.value() == &object.value() && !object.find("CORE_NUM")) return std::nullopt;

  for (const auto& [key, value] : object.object()) {
    if (key == "base" || key == "soc" || is_figure(key)) {
      object.at(value).fail("a key of tilecalc's profiles would not count beside CANN's hardware_info; use --set");
    }
  }

  Profile profile;
  if (const auto name = object.find("name")) profile.name = name->string();
  if (const auto soc = find_key(info, "socVersion")) profile.soc = read_family(*soc);
  read_cores(info, "CORE_NUM", profile);
  if (!has_separate_cores(info) && find_key(info, "vector_core_cnt")) {
    profile.assumed.push_back(
        fmt::format("core_type_list is not {}, so CORE_NUM counts both kinds of core, as in CANN", kSeparateCores));
  }
  // The key of a memory's size is the platform figure's name in capitals, such as UB_SIZE.
  for (const PlatformFigure& figure : kPlatformFigures) {
    if (!figure.name.ends_with("_size") || figure.member == &Platform::block_size) continue;
    if (const auto size = find_key(info, figure.name)) profile.settings.set(figure.name, *size);
  }
  set_constant(profile, "block_size", kCannBlockSize);
  set_constant(profile, "vector_length", kDefaultVectorLength);
  return profile;
}

}  // namespace tilecalc
