#include <string_view>

#include "call.h"
#include "probe.h"

namespace tilecalc_test {
namespace {

/// Returns the value of a key of `hardware_info`, without quotes. That object is flat, and has no escapes.
std::optional<std::string> HardwareValue(std::string_view json, std::string_view key) {
  const size_t start = json.find("\"hardware_info\"");
  if (start == std::string_view::npos) return std::nullopt;
  json = json.substr(start, json.find('}', start) - start);
  const size_t name = json.rfind('"' + std::string(key) + '"');  // of two, the last counts
  if (name == std::string_view::npos) return std::nullopt;
  json.remove_prefix(std::min(json.find_first_not_of(": \t\r\n", name + key.size() + 2), json.size()));
  if (json.substr(0, 1) == "\"") return std::string(json.substr(1, json.find('"', 1) - 1));
  return std::string(json.substr(0, json.find_first_of(", \t\r\n")));
}

/// Each pair is a key of the section, and the key of `hardware_info` that it comes from.
void CopyValues(const char* json, std::initializer_list<std::pair<const char*, const char*>> keys, Section& section) {
  for (const auto& [to, from] : keys) {
    if (const auto value = HardwareValue(json, from)) section[to] = *value;
  }
}

}  // namespace

std::map<std::string, Section>& FakedPlatform() {
  static std::map<std::string, Section> sections;
  return sections;
}

void FakeUsualPlatform(uint64_t cores, uint64_t ub_size, const std::string& soc) {
  FakedPlatform() = {{"SoCInfo", {{"ai_core_cnt", std::to_string(cores)}, {"l2_size", "33554432"}}},
                     {"AICoreSpec",
                      {{"ub_size", std::to_string(ub_size)},
                       {"l1_size", "524288"},
                       {"l0_a_size", "65536"},
                       {"l0_b_size", "65536"},
                       {"l0_c_size", "131072"},
                       {"bt_size", "0"}}}};
  if (!soc.empty()) FakedPlatform()["version"]["Short_SoC_version"] = soc;
}

}  // namespace tilecalc_test

using tilecalc_test::Section;

void GetPlatFormInfos(const char* json, Section& chip, Section& core, Section& intrinsics) {
  tilecalc_test::SetAfterCall(false);
  chip["core_type_list"] = "AICore";
  tilecalc_test::CopyValues(json,
                            {{"ai_core_cnt", "CORE_NUM"},
                             {"cube_core_cnt", "cube_core_cnt"},
                             {"vector_core_cnt", "vector_core_cnt"},
                             {"core_type_list", "core_type_list"},
                             {"l2_size", "L2_SIZE"}},
                            chip);
  tilecalc_test::CopyValues(json,
                            {{"ub_size", "UB_SIZE"},
                             {"l1_size", "L1_SIZE"},
                             {"l0_a_size", "L0A_SIZE"},
                             {"l0_b_size", "L0B_SIZE"},
                             {"l0_c_size", "L0C_SIZE"},
                             {"bt_size", "BT_SIZE"}},
                            core);
  for (const auto& [key, types] :
       {std::pair("Intrinsic_fix_pipe_l0c2out", "float16"), {"Intrinsic_data_move_l12bt", "bf16"}}) {
    if (tilecalc_test::HardwareValue(json, key) == "true") intrinsics[key] = types;
  }
}

void GetPlatFormInfos(const char* json, Section& chip, Section& core, Section& intrinsics, Section& version) {
  GetPlatFormInfos(json, chip, core, intrinsics);
  tilecalc_test::CopyValues(json, {{"Short_SoC_version", "socVersion"}}, version);
  const Section architectures = {{"Ascend910", "1001"},  {"Ascend310", "2002"},    {"Ascend310P", "2002"},
                                 {"Ascend910B", "2201"}, {"ASCEND910_93", "2201"}, {"Ascend950", "3510"}};
  const auto known = architectures.find(version["Short_SoC_version"]);
  version["NpuArch"] = known != architectures.end() ? known->second : "2001";
}

bool fe::PlatFormInfos::Init() {
  tilecalc_test::SetAfterCall(false);
  tilecalc_test::FakedPlatform().clear();
  return true;
}

void fe::PlatFormInfos::SetPlatformRes(const std::string& section, const Section& values) {
  tilecalc_test::FakedPlatform()[section] = values;
}

void fe::PlatFormInfos::SetCoreNumByCoreType(const std::string& /*type*/) {}

// A test that does this names the same chip in its context.
void fe::PlatformInfoManager::SetOptionalCompilationInfo(const OptionalInfo& /*optional*/) {}
