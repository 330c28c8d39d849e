#ifndef TILECALC_PLATFORM_H_
#define TILECALC_PLATFORM_H_

// Every object here describes the platform of the case that is being run.

#include <cstdint>
#include <string>

enum class NpuArch : uint32_t {
  DAV_1001 = 1001,
  DAV_2002 = 2002,
  DAV_2201 = 2201,
  DAV_3002 = 3002,
  DAV_3003 = 3003,
  DAV_3113 = 3113,
  DAV_3510 = 3510,
  DAV_5102 = 5102,
  DAV_RESV = 0xFFFF,
};

namespace fe {

enum class LocalMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM };

class PlatFormInfos {
 public:
  uint32_t GetCoreNum() const;
  uint32_t GetCoreNumByType(const std::string& type) const;

  /// Gives the physical size, including the bytes that CANN reserves.
  void GetLocalMemSize(LocalMemType memory, uint64_t& size) const;

  /// Returns false for an unknown key, and then leaves `value` unchanged.
  bool GetPlatformRes(const std::string& section, const std::string& key, std::string& value) const;
  bool GetPlatformResWithLock(const std::string& section, const std::string& key, std::string& value) const {
    return GetPlatformRes(section, key, value);
  }
};

struct PlatformInfo {
  struct {
    std::string short_soc_version;
  } str_info;
};

struct OptionalInfo {};

class PlatformInfoManager {
 public:
  static PlatformInfoManager& Instance();
  uint32_t GetPlatformInfoWithOutSocVersion(PlatformInfo& info, OptionalInfo& optional) const;
};

}  // namespace fe

namespace platform_ascendc {

enum class SocVersion {
  ASCEND910 = 0,
  ASCEND910B = 1,
  ASCEND310P = 2,
  ASCEND310B = 3,
  ASCEND950 = 4,
  ASCEND910_95 = 4,
  ASCEND910_55 = 5,
  ASCEND910_93 = 11,
  KIRINX90 = 19,
  KIRIN9030 = 20,
  RESERVED_VERSION = 99999,
};

enum class CoreMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, FB, BT, RESERVED };

class PlatformAscendC {
 public:
  explicit PlatformAscendC(const fe::PlatFormInfos* /*infos*/) {}

  uint32_t GetCoreNum() const { return GetCoreNumAiv(); }
  uint32_t GetCoreNumAiv() const;
  uint32_t GetCoreNumAic() const;

  /// Gives the size that tiling may use, which for UB and L1 excludes the reserved bytes.
  void GetCoreMemSize(CoreMemType memory, uint64_t& size) const;

  uint32_t GetLibApiWorkSpaceSize() const;
  SocVersion GetSocVersion() const;
  NpuArch GetCurNpuArch() const;
  uint32_t GetVecRegLen() const;

  uint32_t CalcTschBlockDim(uint32_t slices, uint32_t cube_cores, uint32_t vector_cores) const;
  uint32_t CalcTschNumBlocks(uint32_t slices, uint32_t cube_cores, uint32_t vector_cores) const {
    return CalcTschBlockDim(slices, cube_cores, vector_cores);
  }

  // tilecalc has no such platform figures. These give 0, and the result lists that as an assumption.
  uint32_t GetCoreNumVector() const;
  void GetCoreMemBw(CoreMemType memory, uint64_t& bandwidth) const;
};

class PlatformAscendCManager {
 public:
  static PlatformAscendC* GetInstance(const char* soc = nullptr);
};

}  // namespace platform_ascendc

#endif
