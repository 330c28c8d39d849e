#ifndef TILECALC_KERNEL_CONTROL_H_
#define TILECALC_KERNEL_CONTROL_H_

// The register `CTRL`, which says whether results saturate.

#include "engine.h"

namespace tilecalc_kernel {

template <int8_t kFirst, int8_t kLast>
inline constexpr uint64_t kField = (UINT64_MAX >> (63 - kLast + kFirst)) << kFirst;

}  // namespace tilecalc_kernel

namespace AscendC {

template <int8_t kFirst, int8_t kLast>
void SetCtrlSpr(int64_t value) {
  tk::Issue(tk::SpecialRegister{tk::SpecialRegister::kSetControl, tk::kField<kFirst, kLast>,
                                static_cast<uint64_t>(value) << kFirst});
}

template <int8_t kFirst, int8_t kLast>
int64_t GetCtrlSpr() {
  return tk::Issue(tk::SpecialRegister{tk::SpecialRegister::kGetControl, tk::kField<kFirst, kLast>}) >> kFirst;
}

template <int8_t kFirst, int8_t kLast>
void ResetCtrlSpr() {
  tk::Issue(tk::SpecialRegister{tk::SpecialRegister::kResetControl, tk::kField<kFirst, kLast>});
}

/// Each has the number of the bit that turns its saturation off.
enum class SaturationMode : uint8_t { FLOAT = 48, CAST = 59 };

template <SaturationMode kMode>
void SetSaturationFlag(bool saturates) {
  SetCtrlSpr<static_cast<int8_t>(kMode), static_cast<int8_t>(kMode)>(saturates ? 0 : 1);
}

template <SaturationMode kMode>
bool GetSaturationFlag() {
  return GetCtrlSpr<static_cast<int8_t>(kMode), static_cast<int8_t>(kMode)>() == 0;
}

}  // namespace AscendC

#endif
