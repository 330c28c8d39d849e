#ifndef TILECALC_KERNEL_REGISTER_MASKS_H_
#define TILECALC_KERNEL_REGISTER_MASKS_H_

// The register API's masks. Most calls have an older name too, which starts with `Mask`.

#include "register_types.h"

#define TILECALC_MASK_BINARY(Name, kind)                                                                             \
  TILECALC_UNWATCHED inline void Name(MaskReg& dst, const MaskReg& src0, const MaskReg& src1, const MaskReg& mask) { \
    tk::Issue(tk::MaskFunction{tk::MaskFunction::kind, &dst, &src0, &src1, &mask});                                  \
  }

#define TILECALC_MASK_UNARY(Name, kind)                                                        \
  TILECALC_UNWATCHED inline void Name(MaskReg& dst, const MaskReg& src, const MaskReg& mask) { \
    tk::Issue(tk::MaskFunction{tk::MaskFunction::kind, &dst, &src, nullptr, &mask});           \
  }

#define TILECALC_MASK_PAIR(Name, kind)                                                                   \
  template <class T>                                                                                     \
  TILECALC_UNWATCHED void Name(MaskReg& dst0, MaskReg& dst1, const MaskReg& src0, const MaskReg& src1) { \
    tk::Issue(tk::MaskFunction{tk::MaskFunction::kind, &dst0, &src0, &src1, nullptr, &dst1, sizeof(T)}); \
  }

#define TILECALC_MASK_HALF(Name, kind)                                                        \
  template <HighLowPart kPart = HighLowPart::LOWEST>                                          \
  TILECALC_UNWATCHED void Name(MaskReg& dst, const MaskReg& src) {                            \
    tk::Issue(tk::MaskFunction{tk::MaskFunction::kind, &dst, &src, nullptr, nullptr, nullptr, \
                               kPart == HighLowPart::HIGHEST});                               \
  }

namespace AscendC::Reg {

enum class MaskPattern { ALL, VL1, VL2, VL3, VL4, VL8, VL16, VL32, VL64, VL128, M3, M4, H, Q, ALLF = 15 };

template <class T, MaskPattern kPattern = MaskPattern::ALL, const RegTrait& kTrait = RegTraitNumOne>
TILECALC_UNWATCHED MaskReg CreateMask() {
  constexpr int32_t kStep = sizeof(T) / kTrait.REG_NUM;
  constexpr int64_t kCount = tk::kVectorBytes / kStep;
  constexpr int64_t kNumbers[] = {kCount, 1, 2, 3, 4, 8, 16, 32, 64, 128, 3, 4, kCount / 2, kCount / 4, 0, 0};
  constexpr int64_t kNumber = kNumbers[static_cast<int>(kPattern)];
  constexpr bool kRepeats = kPattern == MaskPattern::M3 || kPattern == MaskPattern::M4;
  MaskReg mask;
  tk::Issue(tk::MaskMaking{kRepeats ? tk::MaskMaking::kEvery : tk::MaskMaking::kLeading, &mask, kStep, kNumber});
  return mask;
}

template <class T, const RegTrait& kTrait = RegTraitNumOne>
TILECALC_UNWATCHED MaskReg UpdateMask(uint32_t& remaining) {
  constexpr int32_t kStep = sizeof(T) / kTrait.REG_NUM;
  constexpr uint32_t kCount = tk::kVectorBytes / kStep;
  MaskReg mask;
  tk::Issue(tk::MaskMaking{tk::MaskMaking::kLeading, &mask, kStep, remaining});
  remaining = remaining < kCount ? 0 : remaining - kCount;
  return mask;
}

template <class T>
MaskReg MoveMask() {
  static_assert(sizeof(T) == 2 || sizeof(T) == 4, "MoveMask takes a type of 16 or 32 bits");
  MaskReg mask;
  tk::Issue(tk::MaskMaking{tk::MaskMaking::kFromCore, &mask, sizeof(T), 0});
  return mask;
}

template <class T = DefaultType, int16_t kOffset, class U>
void MaskGenWithRegTensor(MaskReg& dst, const U& src) {
  constexpr int32_t kStep = sizeof(typename U::ActualT);
  static_assert(0 <= kOffset && kOffset < 8 * kStep, "the offset lies outside the register");
  tk::Issue(tk::MaskMaking{tk::MaskMaking::kFromBits, &dst, kStep, 0, &src.reg[0].bytes[kOffset * 32 / kStep]});
}

TILECALC_MASK_BINARY(And, kAnd)
TILECALC_MASK_BINARY(MaskAnd, kAnd)
TILECALC_MASK_BINARY(Or, kOr)
TILECALC_MASK_BINARY(MaskOr, kOr)
TILECALC_MASK_BINARY(Xor, kXor)
TILECALC_MASK_BINARY(MaskXor, kXor)
TILECALC_MASK_BINARY(Select, kSelect)
TILECALC_MASK_BINARY(MaskSel, kSelect)
TILECALC_MASK_UNARY(Not, kNot)
TILECALC_MASK_UNARY(MaskNot, kNot)
TILECALC_MASK_UNARY(Move, kMove)
TILECALC_MASK_UNARY(MaskMov, kMove)
TILECALC_MASK_PAIR(Interleave, kInterleave)
TILECALC_MASK_PAIR(MaskInterleave, kInterleave)
TILECALC_MASK_PAIR(DeInterleave, kDeinterleave)
TILECALC_MASK_PAIR(MaskDeInterleave, kDeinterleave)
TILECALC_MASK_HALF(Pack, kPack)
TILECALC_MASK_HALF(MaskPack, kPack)
TILECALC_MASK_HALF(UnPack, kUnpack)
TILECALC_MASK_HALF(MaskUnPack, kUnpack)

inline void Move(MaskReg& dst, const MaskReg& src) { dst = src; }
inline void MaskMov(MaskReg& dst, const MaskReg& src) { dst = src; }

}  // namespace AscendC::Reg

// Published kernels make masks with these of the compiler's own names.

using vector_bool = AscendC::Reg::MaskReg;

enum Post { POST_UPDATE };

inline vector_bool plt_b8(uint32_t& remaining, Post /*post*/) { return AscendC::Reg::UpdateMask<uint8_t>(remaining); }
inline vector_bool plt_b16(uint32_t& remaining, Post /*post*/) { return AscendC::Reg::UpdateMask<uint16_t>(remaining); }
inline vector_bool plt_b32(uint32_t& remaining, Post /*post*/) { return AscendC::Reg::UpdateMask<uint32_t>(remaining); }

#endif
