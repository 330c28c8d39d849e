#include "lib/formats/platforms/parts.h"

#include <array>
#include <map>

#include "lib/base/json/node.h"
#include "lib/base/json/parse.h"

namespace tilecalc {
namespace {

constexpr auto kFamilyFiles = std::to_array<std::string_view>({
#include "built_in_platforms.inc"
});

Platform read_part(const json::Node& object) {
  const auto soc = parse_soc(object.require("soc").string());
  if (!soc) object.fail("a built-in part has an unknown soc");
  Platform part{.name = object.require("name").string(), .soc = *soc};
  for (const PlatformFigure& figure : kPlatformFigures) part.*figure.member = object.require(figure.name).integer();
  part.reserved_bytes = facts_of(part.soc).reserved_bytes;
  part.built_in = true;
  return part;
}

}  // namespace

std::span<const Platform> built_in_parts() {
  static const std::vector<Platform> parts = [] {
    std::vector<Platform> all;
    for (const std::string_view text : kFamilyFiles) {
      const json::Value document = json::parse(text);
      for (Platform& part : json::read_items(json::Node(document), read_part)) all.push_back(std::move(part));
    }
    return all;
  }();
  return parts;
}

const Platform* find_part(std::string_view name) {
  static const auto by_name = [] {
    std::map<std::string, const Platform*> parts;
    for (const Platform& part : built_in_parts()) parts.emplace(fold_chip_name(part.name), &part);
    return parts;
  }();
  const auto found = by_name.find(fold_chip_name(name));
  return found == by_name.end() ? nullptr : found->second;
}

std::optional<Soc> find_family(std::string_view name) {
  if (const auto soc = parse_soc(name)) return soc;
  const Platform* part = find_part(name);
  return part != nullptr ? std::optional(part->soc) : std::nullopt;
}

Names parts_of(Soc soc) {
  Names names;
  for (const Platform& part : built_in_parts()) {
    if (part.soc == soc) names.push_back(part.name);
  }
  return names;
}

const Platform& default_part(Soc soc) { return *find_part(facts_of(soc).default_part); }

}  // namespace tilecalc
