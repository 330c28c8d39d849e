#ifndef TILECALC_PLATFORM_H_
#define TILECALC_PLATFORM_H_

// Every object here describes the platform of the case that is being run.

#include <cstdint>
#include <map>
#include <string>
#include <vector>

enum class NpuArch : uint32_t {
  DAV_1001 = 1001,
  DAV_2002 = 2002,
  DAV_2201 = 2201,
  DAV_3002 = 3002,
  DAV_3003 = 3003,
  DAV_3004 = 3004,
  DAV_3102 = 3102,
  DAV_3113 = 3113,
  DAV_3505 = 3505,
  DAV_3510 = 3510,
  DAV_5102 = 5102,
  DAV_RESV = 0xFFFF,
};

namespace fe {

enum class LocalMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM };

class PlatFormInfos {
 public:
  uint32_t GetCoreNum() const;
  uint32_t GetCoreNumWithLock() const { return GetCoreNum(); }
  uint32_t GetCoreNumByType(const std::string& type) const;

  /// Gives the physical size, including the bytes that CANN reserves.
  void GetLocalMemSize(LocalMemType memory, uint64_t& size) const;

  /// Returns false for an unknown key, and then leaves `value` unchanged.
  bool GetPlatformRes(const std::string& section, const std::string& key, std::string& value) const;
  bool GetPlatformResWithLock(const std::string& section, const std::string& key, std::string& value) const {
    return GetPlatformRes(section, key, value);
  }

  /// Gives the types of the instructions that move data to and from the cube unit, and of that unit's own.
  std::map<std::string, std::vector<std::string>> GetAICoreIntrinsicDtype() const;

  // Only unit tests describe a platform.
  bool Init();
  void SetPlatformRes(const std::string& section, const std::map<std::string, std::string>& values);
  void SetCoreNumByCoreType(const std::string& type);
};

struct PlatformInfo {
  struct {
    std::string short_soc_version;
  } str_info;
  struct {
    uint32_t ai_core_cnt = 0;
  } soc_info;
};

struct OptionalInfo {
  std::string soc_version;
};

class PlatformInfoManager {
 public:
  static PlatformInfoManager& Instance();
  uint32_t GetPlatformInfoWithOutSocVersion(PlatformInfo& info, OptionalInfo& optional) const;

  // Only unit tests choose the platform.
  void SetOptionalCompilationInfo(const OptionalInfo& optional);
  std::map<std::string, PlatformInfo> platform_info_map_;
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
  AS31XM1 = 5,
  ASCEND310 = 8,
  ASCEND610 = 9,
  ASCEND610Lite = 10,
  ASCEND910_93 = 11,
  BS9SX1A = 12,
  MC61AM21A = 16,
  MC62 = 17,
  KIRINX90 = 19,
  KIRIN9030 = 20,
  ASCEND350 = 22,
  RESERVED_VERSION = 99999,
};

enum class CoreMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, FB, BT, RESERVED };

enum class ReservedSize { RESERVED_SIZE_8K, RESERVED_SIZE_16K, RESERVED_SIZE_32K };

class PlatformAscendC {
 public:
  explicit PlatformAscendC(const fe::PlatFormInfos* /*infos*/) {}

  uint32_t GetCoreNum() const { return GetCoreNumAiv(); }
  uint32_t GetCoreNumAiv() const;
  uint32_t GetCoreNumAic() const;

  /// Gives the size that tiling may use, which for UB and L1 excludes the reserved bytes.
  void GetCoreMemSize(CoreMemType memory, uint64_t& size) const;

  /// Takes this much off the size of UB that this object gives. A later call replaces an earlier one.
  void ReserveLocalMemory(ReservedSize size) { reserved_ub_ = 8192U << static_cast<uint32_t>(size); }

  uint32_t GetLibApiWorkSpaceSize() const;
  uint32_t GetResGroupBarrierWorkSpaceSize() const;
  uint32_t GetResCubeGroupWorkSpaceSize() const { return GetResGroupBarrierWorkSpaceSize(); }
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

 private:
  uint32_t reserved_ub_ = 0;
};

class PlatformAscendCManager {
 public:
  static PlatformAscendC* GetInstance(const char* soc = nullptr);
};

}  // namespace platform_ascendc

#endif
