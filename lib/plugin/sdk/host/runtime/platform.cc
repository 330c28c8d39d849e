#include <string_view>

#include "current_case.h"
#include "platform_tables.h"
#include "tilecalc/ops_base/platform_util.h"

using platform_ascendc::CoreMemType;
using platform_ascendc::SocVersion;

namespace tilecalc_host {

const TilecalcPlatform& Platform() { return Runtime::Get().call->platform; }

namespace {

struct Family {
  std::string_view soc;
  SocVersion version;
  NpuArch architecture;
};

constexpr Family kFamilies[] = {
    {"Ascend910B", SocVersion::ASCEND910B, NpuArch::DAV_2201},
    {"Ascend910_93", SocVersion::ASCEND910B, NpuArch::DAV_2201},
    {"Ascend950", SocVersion::ASCEND950, NpuArch::DAV_3510},
    {"Ascend310P", SocVersion::ASCEND310P, NpuArch::DAV_2002},
    {"Ascend310B", SocVersion::ASCEND310B, NpuArch::DAV_3002},
    {"Ascend910", SocVersion::ASCEND910, NpuArch::DAV_1001},
};

Family CurrentFamily() {
  for (const Family& family : kFamilies) {
    if (Platform().soc != nullptr && family.soc == Platform().soc) return family;
  }
  return {"", SocVersion::RESERVED_VERSION, NpuArch::DAV_RESV};
}

uint32_t CubeCores() {
  Runtime::Get().NoteUse(TILECALC_USES_CUBE_CORES);
  return Platform().cube_cores;
}

uint32_t VectorCores() {
  Runtime::Get().NoteUse(TILECALC_USES_VECTOR_CORES);
  return Platform().vector_cores;
}

uint32_t ZeroForMissing(const char* figure) {
  LogLine{TILECALC_ASSUMPTION, "", 0}("a platform has no figure for %s, so the source is given 0", figure);
  return 0;
}

/// Ascend310P has vector cores beside its AI cores, and `vector_cores` does not count them. In CANN's platform files,
/// the part with 10 AI cores has 8 of them, and the parts with 8 have 7.
uint32_t SeparateVectorCores() {
  Runtime::Get().NoteUse(TILECALC_USES_VECTOR_CORES);
  if (Platform().cube_cores != 8 && Platform().cube_cores != 10) return ZeroForMissing("GetCoreNumVector");
  const uint32_t count = Platform().cube_cores == 8 ? 7 : 8;
  LogLine{TILECALC_ASSUMPTION, "", 0}("there are %u separate vector cores, as on each Ascend310P part with %u AI cores",
                                      count, static_cast<uint32_t>(Platform().cube_cores));
  return count;
}

bool Is310P() { return CurrentFamily().version == SocVersion::ASCEND310P; }

uint64_t PhysicalSize(CoreMemType memory) {
  switch (memory) {
    case CoreMemType::L0_A: return Platform().l0a_size;
    case CoreMemType::L0_B: return Platform().l0b_size;
    case CoreMemType::L0_C: return Platform().l0c_size;
    case CoreMemType::L1: return Platform().l1_size;
    case CoreMemType::L2: return Platform().l2_size;
    case CoreMemType::UB: return Platform().ub_size;
    case CoreMemType::BT: return Platform().bt_size;
    case CoreMemType::HBM: return ZeroForMissing("the size of HBM");
    case CoreMemType::FB: return ZeroForMissing("the size of FB");
    default: return 0;
  }
}

struct NumericResource {
  std::string_view section;
  std::string_view key;
  uint64_t TilecalcPlatform::* figure;
};

constexpr NumericResource kNumericResources[] = {
    {"SoCInfo", "ai_core_cnt", &TilecalcPlatform::cube_cores},
    {"SoCInfo", "cube_core_cnt", &TilecalcPlatform::cube_cores},
    {"SoCInfo", "l2_size", &TilecalcPlatform::l2_size},
    {"AICoreSpec", "ub_size", &TilecalcPlatform::ub_size},
    {"AICoreSpec", "l1_size", &TilecalcPlatform::l1_size},
    {"AICoreSpec", "l0_a_size", &TilecalcPlatform::l0a_size},
    {"AICoreSpec", "l0_b_size", &TilecalcPlatform::l0b_size},
    {"AICoreSpec", "l0_c_size", &TilecalcPlatform::l0c_size},
    {"AICoreSpec", "bt_size", &TilecalcPlatform::bt_size},
    {"AICoreSpec", "ubblock_size", &TilecalcPlatform::block_size},
};

const char* CoreTypeList(bool splits_cores) {
  if (Is310P()) return "AICore,VectorCore";
  return splits_cores ? "CubeCore,VectorCore" : "AICore";
}

/// Returns the value of a platform_config key that holds text, or null if there is no such key.
const char* TextResource(std::string_view section, std::string_view key) {
  const NpuArch architecture = CurrentFamily().architecture;
  const bool splits_cores = architecture == NpuArch::DAV_2201 || architecture == NpuArch::DAV_3510;
  if (section == "version") {
    if (key == "SoC_version") return Platform().name;
    if (key == "Short_SoC_version") return Platform().soc;
  } else if (section == "SoCInfo") {
    if (key == "core_type_list") return CoreTypeList(splits_cores);
    if (key == "cube_vector_combine" && splits_cores) return "split";
  } else if (section == "AICoreintrinsicDtypeMap") {
    return IntrinsicTypes(key, architecture);
  }
  return nullptr;
}

}  // namespace
}  // namespace tilecalc_host

namespace fe {

using tilecalc_host::Platform;

uint32_t PlatFormInfos::GetCoreNum() const { return tilecalc_host::VectorCores(); }

uint32_t PlatFormInfos::GetCoreNumByType(const std::string& type) const {
  if (type != "VectorCore" && type != "AIV") return tilecalc_host::CubeCores();
  return tilecalc_host::Is310P() ? tilecalc_host::SeparateVectorCores() : tilecalc_host::VectorCores();
}

void PlatFormInfos::GetLocalMemSize(LocalMemType memory, uint64_t& size) const {
  size = tilecalc_host::PhysicalSize(static_cast<CoreMemType>(memory));
}

bool PlatFormInfos::GetPlatformRes(const std::string& section, const std::string& key, std::string& value) const {
  if (const char* text = tilecalc_host::TextResource(section, key)) {
    value = text;
    return true;
  }
  if (section == "version" && key == "NpuArch") {
    value = std::to_string(static_cast<uint32_t>(tilecalc_host::CurrentFamily().architecture));
    return true;
  }
  if (section == "SoCInfo" && key == "vector_core_cnt") {
    value = std::to_string(tilecalc_host::Is310P() ? tilecalc_host::SeparateVectorCores() : Platform().vector_cores);
    return true;
  }
  if (const auto rate = tilecalc_host::RateNamed(section, key)) {
    const uint32_t figure = tilecalc_host::RateOfPart(rate, Platform().name);
    if (figure == 0) {
      tilecalc_host::Assume(("only a built-in part has the figure " + key + ", so the source gets none").c_str());
      return false;
    }
    value = std::to_string(figure);
    return true;
  }
  for (const auto& resource : tilecalc_host::kNumericResources) {
    if (resource.section != section || resource.key != key) continue;
    value = std::to_string(Platform().*resource.figure);
    return true;
  }
  return false;
}

std::map<std::string, std::vector<std::string>> PlatFormInfos::GetAICoreIntrinsicDtype() const {
  std::map<std::string, std::vector<std::string>> intrinsics;
  for (const tilecalc_host::Intrinsic& intrinsic : tilecalc_host::kIntrinsics) {
    std::string types;
    GetPlatformRes("AICoreintrinsicDtypeMap", intrinsic.name, types);
    std::istringstream list(types);
    std::vector<std::string> names;
    for (std::string name; std::getline(list, name, ',');) names.push_back(name);
    if (!names.empty()) intrinsics[intrinsic.name] = names;
  }
  return intrinsics;
}

PlatformInfoManager& PlatformInfoManager::Instance() {
  static PlatformInfoManager manager;
  return manager;
}

uint32_t PlatformInfoManager::GetPlatformInfoWithOutSocVersion(PlatformInfo& info, OptionalInfo& optional) const {
  optional.soc_version = Platform().name != nullptr ? Platform().name : "";
  info.str_info.short_soc_version = tilecalc_host::CurrentFamily().soc;
  info.soc_info.ai_core_cnt = Platform().cube_cores;
  return 0;
}

}  // namespace fe

namespace platform_ascendc {

using tilecalc_host::Platform;

uint32_t PlatformAscendC::GetCoreNumAiv() const { return tilecalc_host::VectorCores(); }
uint32_t PlatformAscendC::GetCoreNumAic() const { return tilecalc_host::CubeCores(); }
uint32_t PlatformAscendC::GetLibApiWorkSpaceSize() const { return Platform().system_workspace; }
uint32_t PlatformAscendC::GetResGroupBarrierWorkSpaceSize() const {
  return GetSocVersion() == SocVersion::ASCEND910B ? 1U << 20 : UINT32_MAX;
}
SocVersion PlatformAscendC::GetSocVersion() const { return tilecalc_host::CurrentFamily().version; }
NpuArch PlatformAscendC::GetCurNpuArch() const { return tilecalc_host::CurrentFamily().architecture; }
uint32_t PlatformAscendC::GetVecRegLen() const {
  return GetCurNpuArch() == NpuArch::DAV_3510 ? Platform().vector_length : 0;
}
uint32_t PlatformAscendC::GetCoreNumVector() const {
  return tilecalc_host::Is310P() ? tilecalc_host::SeparateVectorCores() : 0;
}

void PlatformAscendC::GetCoreMemBw(CoreMemType /*memory*/, uint64_t& bandwidth) const {
  bandwidth = tilecalc_host::ZeroForMissing("GetCoreMemBw");
}

// If a memory is smaller than its reserve, the subtraction wraps around, as it does in CANN.
void PlatformAscendC::GetCoreMemSize(CoreMemType memory, uint64_t& size) const {
  const bool has_reserve = memory == CoreMemType::UB || memory == CoreMemType::L1;
  size = tilecalc_host::PhysicalSize(memory) - (has_reserve ? Platform().reserved_bytes : 0);
  if (memory == CoreMemType::UB) size -= reserved_ub_;
}

uint32_t PlatformAscendC::CalcTschBlockDim(uint32_t slices, uint32_t cube_cores, uint32_t vector_cores) const {
  if (cube_cores == 0 || cube_cores > vector_cores) return slices;
  const uint32_t ratio = vector_cores / cube_cores;
  const uint32_t blocks = (slices / ratio) + (slices % ratio != 0 ? 1 : 0);
  tilecalc_host::Runtime::Get().extension->mixed_block_dim = blocks;
  return ratio == 2 && blocks > cube_cores ? 0 : blocks;
}

PlatformAscendC* PlatformAscendCManager::GetInstance(const char* /*soc*/) {
  static PlatformAscendC platform(nullptr);
  return &platform;
}

}  // namespace platform_ascendc
