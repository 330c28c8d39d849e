#include "lib/formats/import/unit_test_platform.h"

#include <utility>

#include "lib/base/json/parse.h"
#include "lib/base/numbers.h"
#include "lib/formats/import/recorded_call.h"
#include "lib/formats/platforms/parts.h"
#include "lib/formats/platforms/profile.h"

namespace tilecalc {

FakedPlatform::FakedPlatform(const json::Node& call, Soc usual_soc)
    : resources_(call.require("platform")),
      is_for_built_chip_(call.require("is_for_built_chip").boolean()),
      soc_(usual_soc) {
  const std::string name = text("version.Short_SoC_version");
  const std::optional<Soc> named = find_family(name);
  if (const auto other = named || name.empty() ? std::nullopt : parse_other_soc(name)) {
    throw NoCase(fmt::format("its platform is of the family {}, which has no built-in part", *other));
  }
  // Host code mostly asks for the architecture, which two families share.
  const std::optional<Soc> by_architecture = architecture_soc();
  const bool agrees = named == Soc::kAscend91093 && by_architecture == Soc::kAscend910B;
  soc_ = by_architecture && !agrees ? *by_architecture : named.value_or(usual_soc);
}

std::string FakedPlatform::text(std::string_view key) const {
  const auto value = resources_.find(key);
  return value ? value->string() : "";
}

std::optional<Soc> FakedPlatform::architecture_soc() const {
  const std::string number = text("version.NpuArch");
  return number.empty() ? std::nullopt : parse_soc("dav-" + number);
}

json::Value FakedPlatform::profile(std::vector<std::string>& notes) const {
  const Platform& base = default_part(soc_);
  const bool splits_cores = text("SoCInfo.core_type_list") == "CubeCore,VectorCore";
  const std::string name = text("version.Short_SoC_version");
  // CANN reserves bytes only if it is told the family's exact name.
  const int64_t unreserved = is_for_built_chip_ || name == to_text(soc_) ? 0 : base.reserved_bytes;
  const std::initializer_list<std::pair<std::string_view, std::string_view>> keys = {
      {"cube_cores", splits_cores ? "SoCInfo.cube_core_cnt" : "SoCInfo.ai_core_cnt"},
      {"vector_cores", splits_cores ? "SoCInfo.vector_core_cnt" : "SoCInfo.ai_core_cnt"},
      {"ub_size", "AICoreSpec.ub_size"},
      {"l1_size", "AICoreSpec.l1_size"},
      {"l0a_size", "AICoreSpec.l0_a_size"},
      {"l0b_size", "AICoreSpec.l0_b_size"},
      {"l0c_size", "AICoreSpec.l0_c_size"},
      {"bt_size", "AICoreSpec.bt_size"},
      {"l2_size", "SoCInfo.l2_size"},
      {"block_size", "AICoreSpec.ubblock_size"},
      {"vector_length", "AICoreSpec.vector_reg_width"}};
  json::Value profile;
  profile.add("base", base.name);
  for (const auto& [figure, key] : keys) {
    const auto number = parse_integer(text(key));
    if (!number) continue;
    const int64_t value = figure == "ub_size" || figure == "l1_size" ? saturating_add(*number, unreserved) : *number;
    if (value != base.*kPlatformFigures.at(index_of(kPlatformFigures, figure).value_or(0)).member) {
      profile.add(figure, value);
    }
  }
  try {
    read_profile(json::Node(profile));
  } catch (const Error& error) {
    throw NoCase(fmt::format("no platform has its figures: {}", error.what()));
  }
  if (!is_for_built_chip_ && name.empty() && !architecture_soc()) {
    notes.push_back(fmt::format("the test names no chip, so the family is taken to be {}", soc_));
  }
  if (!has_architecture() && !name.empty() && soc_ == Soc::kAscend950) {
    notes.emplace_back("the test names no NpuArch, so code that asks for it sees Ascend950 here and not in the test");
  }
  if (unreserved > 0 && !text("AICoreSpec.ub_size").empty()) {
    notes.push_back(fmt::format("ub_size and l1_size include the {} reserved bytes, which the test lacks", unreserved));
  }
  return json::Node(profile).object().size() == 1 ? json::Value(base.name) : profile;
}

}  // namespace tilecalc
