#include "expect.h"

namespace {

using platform_ascendc::CoreMemType;
using platform_ascendc::SocVersion;

template <class... Enums>
std::vector<uint32_t> Numbers(Enums... values) {
  return {static_cast<uint32_t>(values)...};
}

void CheckEnums() {
  EXPECT(Numbers(NpuArch::DAV_1001, NpuArch::DAV_2002, NpuArch::DAV_2201, NpuArch::DAV_3002, NpuArch::DAV_3003,
                 NpuArch::DAV_3113, NpuArch::DAV_3510, NpuArch::DAV_5102,
                 NpuArch::DAV_RESV) == Numbers(1001, 2002, 2201, 3002, 3003, 3113, 3510, 5102, 0xFFFF));
  EXPECT(Numbers(SocVersion::ASCEND910, SocVersion::ASCEND910B, SocVersion::ASCEND310P, SocVersion::ASCEND310B,
                 SocVersion::ASCEND950, SocVersion::ASCEND910_55, SocVersion::ASCEND910_95, SocVersion::ASCEND910_93,
                 SocVersion::KIRINX90, SocVersion::KIRIN9030,
                 SocVersion::RESERVED_VERSION) == Numbers(0, 1, 2, 3, 4, 5, 4, 11, 19, 20, 99999));
  EXPECT(Numbers(CoreMemType::L0_A, CoreMemType::L0_B, CoreMemType::L0_C, CoreMemType::L1, CoreMemType::L2,
                 CoreMemType::UB, CoreMemType::HBM, CoreMemType::FB, CoreMemType::BT,
                 CoreMemType::RESERVED) == Numbers(0, 1, 2, 3, 4, 5, 6, 7, 8, 9));
  using fe::LocalMemType;
  EXPECT(Numbers(LocalMemType::L0_A, LocalMemType::L0_B, LocalMemType::L0_C, LocalMemType::L1, LocalMemType::L2,
                 LocalMemType::UB, LocalMemType::HBM) == Numbers(0, 1, 2, 3, 4, 5, 6));
}

void CheckInfos(fe::PlatFormInfos& infos) {
  const auto resource = [&](const char* section, const char* key) {
    std::string value = "absent";
    std::string locked = value;
    EXPECT(infos.GetPlatformRes(section, key, value) == infos.GetPlatformResWithLock(section, key, locked) &&
           value == locked);
    return value;
  };
  uint64_t size = 0;
  infos.GetLocalMemSize(fe::LocalMemType::UB, size);
  EXPECT(size == 196608 && infos.GetCoreNum() == 40);
  EXPECT(infos.GetCoreNumByType("VectorCore") == 40 && infos.GetCoreNumByType("AIV") == 40 &&
         infos.GetCoreNumByType("AiCore") == 20);
  EXPECT(resource("version", "SoC_version") == "Ascend910B3" &&
         resource("version", "Short_SoC_version") == "Ascend910B" && resource("version", "NpuArch") == "2201");
  EXPECT(resource("SoCInfo", "ai_core_cnt") == "20" && resource("SoCInfo", "cube_core_cnt") == "20" &&
         resource("SoCInfo", "vector_core_cnt") == "40" && resource("SoCInfo", "l2_size") == "201326592");
  EXPECT(resource("SoCInfo", "core_type_list") == "CubeCore,VectorCore" &&
         resource("SoCInfo", "cube_vector_combine") == "split");
  EXPECT(resource("AICoreSpec", "ub_size") == "196608" && resource("AICoreSpec", "l1_size") == "524288" &&
         resource("AICoreSpec", "l0_a_size") == "65536" && resource("AICoreSpec", "l0_b_size") == "65536");
  EXPECT(resource("AICoreSpec", "l0_c_size") == "131072" && resource("AICoreSpec", "bt_size") == "1024" &&
         resource("AICoreSpec", "ubblock_size") == "32");
  EXPECT(resource("AICoreintrinsicDtypeMap", "Intrinsic_fix_pipe_l0c2out") == "f32,s32,f16" &&
         resource("AICoreintrinsicDtypeMap", "Intrinsic_data_move_l12bt") == "u8,s8,f16,u16,s16,f32,s32,u32");
  EXPECT(resource("SoCInfo", "ub_size") == "absent");

  fe::PlatformInfo info;
  fe::OptionalInfo optional;
  EXPECT(fe::PlatformInfoManager::Instance().GetPlatformInfoWithOutSocVersion(info, optional) == 0 &&
         info.str_info.short_soc_version == "Ascend910B");
}

}  // namespace

void CheckPlatform(gert::TilingContext* context) {
  CheckEnums();
  CheckInfos(*context->GetPlatformInfo());
  const auto platform = platform_ascendc::PlatformAscendC(context->GetPlatformInfo());
  const auto sizeOf = [copy = platform](CoreMemType memory) {
    uint64_t size = 1;
    copy.GetCoreMemSize(memory, size);
    return size;
  };
  EXPECT_TYPE(uint32_t, platform.GetCoreNumAiv());
  EXPECT_TYPE(uint32_t, platform.GetLibApiWorkSpaceSize());
  EXPECT(platform.GetCoreNumAiv() == 40 && platform.GetCoreNum() == 40 && platform.GetCoreNumAic() == 20);
  EXPECT(sizeOf(CoreMemType::UB) == 196352 && sizeOf(CoreMemType::L1) == 524032 &&
         sizeOf(CoreMemType::L0_C) == 131072 && sizeOf(CoreMemType::BT) == 1024);
  EXPECT(platform.GetLibApiWorkSpaceSize() == 16777216 && platform.GetVecRegLen() == 0);
  EXPECT(platform.GetSocVersion() == SocVersion::ASCEND910B && platform.GetCurNpuArch() == NpuArch::DAV_2201);
  EXPECT(platform.CalcTschBlockDim(5, 20, 40) == 3 && platform.CalcTschNumBlocks(5, 0, 40) == 5 &&
         platform.CalcTschBlockDim(41, 20, 40) == 0);
  uint64_t bandwidth = 1;
  platform.GetCoreMemBw(CoreMemType::L2, bandwidth);
  EXPECT(bandwidth == 0 && platform.GetCoreNumVector() == 0 && sizeOf(CoreMemType::HBM) == 0 &&
         sizeOf(CoreMemType::FB) == 0);
  using platform_ascendc::PlatformAscendCManager;
  EXPECT(PlatformAscendCManager::GetInstance()->GetCoreNumAic() == 20 &&
         PlatformAscendCManager::GetInstance("Ascend910B3")->GetCoreNumAiv() == 40);
}
