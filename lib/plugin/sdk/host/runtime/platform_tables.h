#ifndef TILECALC_RUNTIME_PLATFORM_TABLES_H_
#define TILECALC_RUNTIME_PLATFORM_TABLES_H_

// Facts from CANN's platform_config files that only users' tilings ask for, and that a profile therefore does not hold.

#include <string>
#include <string_view>

#include "tilecalc/platform.h"

namespace tilecalc_host {

struct Intrinsic {
  const char* name;
  NpuArch architecture;
  const char* types;
};

constexpr Intrinsic kIntrinsics[] = {
    {"Intrinsic_mmad", NpuArch::DAV_1001,
     "u32u8u8,s32s8s8,s32u8s8,f16f16f16,f32f16f16,f16f16u2,u8,s8,f162f16,f162f32,f16u2,u8s8"},
    {"Intrinsic_mmad", NpuArch::DAV_2002,
     "s32u8u8,s32s8s8,s32u8s8,f16f16f16,f32f16f16,s32u8u2,f16f16u2,s32s4s4,u8,s8,f162f16,f162f32,f16u2,u8s8,b8u2,s4,"
     "u32u8u8"},
    {"Intrinsic_mmad", NpuArch::DAV_2201,
     "u32u8u8,s32s8s8,s32u8s8,f16f16f16,f32f16f16,f16f16u2,u8,s8,f162f16,f162f32,f16u2,u8s8,h322f32,f32f32f32,f322f32"},
    {"Intrinsic_mmad", NpuArch::DAV_3002,
     "s8,f162f32,s4,bf162f32,f322f32,h322f32,s32s8s8,f16f16f16,f32f16f16,s32u8u2,f16f16u2,s32s4s4"},
    {"Intrinsic_mmad", NpuArch::DAV_3510,
     "s8,f162f32,s4,bf162f32,f322f32,h322f32,s32s8s8,f16f16f16,f32f16f16,s32u8u2,f16f16u2,s32s4s4,e4m3e4m3,e4m3e5m2,"
     "e5m2e4m3,e5m2e5m2"},
    {"Intrinsic_fix_pipe_l0c2out", NpuArch::DAV_2201, "f32,s32,f16"},
    {"Intrinsic_fix_pipe_l0c2out", NpuArch::DAV_3002, "f32,s32,f16"},
    {"Intrinsic_fix_pipe_l0c2out", NpuArch::DAV_3510, "f32,s32,f16"},
    {"Intrinsic_fix_pipe_l0c2ub", NpuArch::DAV_3002, "f32,s32,f16"},
    {"Intrinsic_fix_pipe_l0c2ub", NpuArch::DAV_3510, "f32,s32,f16"},
    {"Intrinsic_data_move_l12bt", NpuArch::DAV_2201, "u8,s8,f16,u16,s16,f32,s32,u32"},
    {"Intrinsic_data_move_l12bt", NpuArch::DAV_3002, "u8,s8,f16,u16,s16,f32,s32,u32"},
    {"Intrinsic_data_move_l12bt", NpuArch::DAV_3510, "u8,s8,f16,bf16,u16,s16,f32,s32,u32"},
    {"Intrinsic_data_move_l12ub", NpuArch::DAV_1001, "u8,s8,f16,u16,s16,f32,s32,u32"},
    {"Intrinsic_data_move_l12ub", NpuArch::DAV_2002, "u8,s8,f16,u16,s16,f32,s32,u32"},
    {"Intrinsic_data_move_l12ub", NpuArch::DAV_3002, "u8,s8,f16,u16,s16,f32,s32,u32"},
    {"Intrinsic_data_move_l12ub", NpuArch::DAV_3510, "u8,s8,f16,u16,s16,f32,s32,u32"},
    {"Intrinsic_data_move_l0c2ub", NpuArch::DAV_1001, "f16,u16,s16,f32,s32,u32"},
    {"Intrinsic_data_move_l0c2ub", NpuArch::DAV_2002, "f16,u16,s16,f32,s32,u32"},
    {"Intrinsic_data_move_out2l1_nd2nz", NpuArch::DAV_2201, "u8,s8,f16,bf16,u16,s16,f32,s32,u32"},
    {"Intrinsic_data_move_out2l1_nd2nz", NpuArch::DAV_3002, "u8,s8,f16,bf16,u16,s16,f32,s32,u32"},
    {"Intrinsic_data_move_out2l1_nd2nz", NpuArch::DAV_3510, "hif8,f8,u8,s8,f16,bf16,u16,s16,f32,s32,u32"},
    {"Intrinsic_data_move_out2l1_dn2nz", NpuArch::DAV_3510, "hif8,f8,u8,s8,f16,bf16,u16,s16,f32,s32,u32"},
};

/// Returns null if the architecture lacks the instruction.
inline const char* IntrinsicTypes(std::string_view name, NpuArch architecture) {
  for (const Intrinsic& intrinsic : kIntrinsics) {
    if (intrinsic.name == name && intrinsic.architecture == architecture) return intrinsic.types;
  }
  return nullptr;
}

struct Rates {
  uint32_t cube_freq;  // in MHz
  uint32_t ddr_rate;   // in bytes a cycle, for each core
  uint32_t l2_rate;
  std::string_view parts;  // without "Ascend", each between spaces
};

constexpr Rates kRates[] = {
    {1224, 17, 256, " 310B1 310B2 310B3 "},
    {500, 8, 256, " 310B4 "},
    {1060, 17, 114, " 310P1 310P3 "},
    {800, 17, 114, " 310P5 "},
    {550, 17, 114, " 310P7 "},
    {1000, 32, 110, " 910A "},
    {900, 32, 110, " 910B-gen1 "},
    {1220, 32, 110, " 910PremiumA "},
    {1100, 32, 110, " 910ProA "},
    {1150, 32, 110, " 910ProB "},
    {1500, 32, 110, " 910_9362 910_9363 910B4-1 910B4 "},
    {1800, 32, 110, " 910_9372 910_9381 910_9382 910B2 910B2C 910B3 "},
    {1850, 32, 110, " 910_9391 910_9392 910B1 "},
    {1650, 19, 100, " 950DT_950x "},
    {1650, 14, 100, " 950DT_950y "},
    {1650, 80, 100, " 950DT_9571 950DT_9572 950DT_9581 950DT_9581x 950DT_9582 950DT_9582x "},
    {1650, 70, 100, " 950DT_9573 950DT_9574 950DT_9583 950DT_9584 "},
    {1650, 61, 100, " 950DT_9575 950DT_9576 950DT_9585 950DT_9586 "},
    {1650, 54, 100, " 950DT_9577 950DT_9578 950DT_9587 950DT_9588 "},
    {1800, 80, 100, " 950DT_9591 950DT_9592 950DT_95A1 950DT_95A2 "},
    {1800, 61, 100, " 950DT_9595 950DT_9596 "},
    {1650, 4, 100, " 950PR_950z "},
    {1650, 31, 100, " 950PR_9579 950PR_9589 "},
    {1650, 27, 100, " 950PR_957b 950PR_957bx 950PR_957c 950PR_958b "},
    {1650, 23, 100, " 950PR_957d "},
    {1800, 31, 100, " 950PR_9599 "},
};

using Rate = uint32_t Rates::*;

inline Rate RateNamed(std::string_view section, std::string_view key) {
  if (section == "AICoreSpec" && key == "cube_freq") return &Rates::cube_freq;
  if (section == "AICoreMemoryRates" && key == "ddr_rate") return &Rates::ddr_rate;
  return section == "AICoreMemoryRates" && key == "l2_rate" ? &Rates::l2_rate : nullptr;
}

/// Returns 0 unless the name is that of a built-in part.
inline uint32_t RateOfPart(Rate rate, const char* part) {
  const std::string name = part != nullptr ? part : "";
  if (name.rfind("Ascend", 0) != 0) return 0;
  for (const Rates& rates : kRates) {
    if (rates.parts.find(' ' + name.substr(6) + ' ') != std::string_view::npos) return rates.*rate;
  }
  return 0;
}

}  // namespace tilecalc_host

#endif
