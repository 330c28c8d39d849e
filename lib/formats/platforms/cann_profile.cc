#include "lib/formats/platforms/cann_profile.h"

#include <algorithm>
#include <cctype>

#include "lib/base/characters.h"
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

std::optional<Soc> family_named(std::string_view name) {
  if (const auto soc = find_family(name)) return soc;
  return parse_other_soc(name);
}

std::string read_name(const json::Node& name) {
  if (name.value().is<std::string>() && !is_utf8(name.string())) name.fail(kNotUtf8);
  return json::to_bare_text(name.value());
}

/// Is true if two keys differ, but only within two adjacent characters, as after a slip of the fingers.
bool is_slip(std::string_view typed_key, std::string_view known_key) {
  const std::string typed = letters_and_digits(typed_key);
  const std::string known = letters_and_digits(known_key);
  const auto [from, to] = std::ranges::mismatch(typed, known);
  const auto [from_end, to_end] =
      std::mismatch(typed.rbegin(), std::reverse_iterator(from), known.rbegin(), std::reverse_iterator(to));
  const auto changed = std::max(from_end.base() - from, to_end.base() - to);
  return changed == 1 || (changed == 2 && std::is_permutation(from, from_end.base(), to, to_end.base()));
}

/// CANN ignores keys that it does not know, and real files have many. A misspelling of an absent key is refused.
void refuse_slips(const json::Node& object, const Names& known) {
  for (const auto& [key, value] : object.object()) {
    const std::string folded = letters_and_digits(key);
    if (folded == "fbsize" || std::ranges::count(known, folded, letters_and_digits) > 0) continue;
    for (const std::string_view wanted : known) {
      if (is_slip(key, wanted) && !find_key(object, wanted)) {
        object.at(value).fail(
            fmt::format("unknown key {}; the nearest is '{}', which is missing", in_quotes(key), wanted));
      }
    }
  }
}

/// Names the sizes that `info` lacks, and the keys that may have been meant for them.
std::string lack_text(const json::Node& info, const Names& missing, const Names& known) {
  std::vector<std::string> unread;
  for (const auto& [key, value] : info.object()) {
    if (json::to_integer(value) && std::ranges::count(known, letters_and_digits(key), letters_and_digits) == 0) {
      unread.push_back(in_quotes(key));
    }
  }
  return fmt::format("hardware_info lacks {}{}{}", join(missing, ", "),
                     unread.empty() ? "" : ", and tilecalc does not read ", join(unread, ", "));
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
  profile.name = read_name(require_key(version, "SoC_version"));
  const json::Node short_name = require_key(version, "Short_SoC_version");
  const std::string family = read_name(short_name);
  profile.soc = family_named(family).value_or(unlisted_soc());
  if (profile.soc == unlisted_soc()) {
    if (letters_and_digits(family) != fold_name(family)) short_name.fail(unknown_name("soc", family, soc_names()));
    profile.assumed.push_back(
        fmt::format("{}, so its soc is '{}'", unknown_name("family", family, soc_names()), unlisted_soc()));
  }
  refuse_slips(chip, {"core_type_list"});
  refuse_slips(core, {"vector_reg_width"});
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
  const Names sizes = {"UB_SIZE", "L1_SIZE", "L0A_SIZE", "L0B_SIZE", "L0C_SIZE", "BT_SIZE", "L2_SIZE"};
  Names known = {"socVersion", "CORE_NUM", "core_type_list", "cube_core_cnt", "vector_core_cnt"};
  known.insert(known.end(), sizes.begin(), sizes.end());
  refuse_slips(info, known);
  if (const auto soc = find_key(info, "socVersion")) {
    profile.soc = family_named(read_name(*soc));
    if (!profile.soc) soc->fail(unknown_name("soc", read_name(*soc), soc_names()));
  }
  read_cores(info, "CORE_NUM", profile);
  if (!has_separate_cores(info) && find_key(info, "vector_core_cnt")) {
    profile.assumed.push_back(
        fmt::format("core_type_list is not {}, so CORE_NUM counts both kinds of core, as in CANN", kSeparateCores));
  }
  Names missing;
  for (const std::string_view key : sizes) {
    if (const auto size = find_key(info, key)) {
      profile.settings.set(lower_case(key), *size);
    } else {
      missing.push_back(key);
    }
  }
  if (!missing.empty()) profile.assumed.push_back(lack_text(info, missing, known));
  set_constant(profile, "block_size", kCannBlockSize);
  set_constant(profile, "vector_length", kDefaultVectorLength);
  return profile;
}

}  // namespace tilecalc
