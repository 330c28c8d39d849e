#ifndef TILECALC_KERNEL_LAYOUTS_H_
#define TILECALC_KERNEL_LAYOUTS_H_

// Calls that only move elements within UB: broadcasts, padding and changes of layout.

#include "library_forms.h"
#include "library_options.h"
#include "rearrangement.h"
#include "shapes.h"

namespace AscendC {

struct BroadcastTiling {
  uint32_t oriRank = 0;
};

struct PadParams {
  PadParams() = default;
  PadParams(uint16_t left, uint16_t right, int32_t value) : leftPad(left), rightPad(right), padValue(value) {}

  uint16_t leftPad = 0;
  uint16_t rightPad = 0;
  int32_t padValue = 0;
};

struct UnPadParams {
  UnPadParams() = default;
  UnPadParams(uint16_t left, uint16_t right) : leftPad(left), rightPad(right) {}

  uint16_t leftPad = 0;
  uint16_t rightPad = 0;
};

enum class TransposeType : uint8_t {
  TRANSPOSE_TYPE_NONE,
  TRANSPOSE_NZ2ND_0213,
  TRANSPOSE_NZ2NZ_0213,
  TRANSPOSE_NZ2NZ_012_WITH_N,
  TRANSPOSE_NZ2ND_012_WITH_N,
  TRANSPOSE_NZ2ND_012_WITHOUT_N,
  TRANSPOSE_NZ2NZ_012_WITHOUT_N,
  TRANSPOSE_ND2ND_ONLY,
  TRANSPOSE_ND_UB_GM,
  TRANSPOSE_GRAD_ND_UB_GM,
  TRANSPOSE_ND2ND_B16,
  TRANSPOSE_NCHW2NHWC,
  TRANSPOSE_NHWC2NCHW,
  TRANSPOSE_ND2ND_021,
  TRANSPOSE_ND2ND_102,
  TRANSPOSE_ND2ND_210,
  TRANSPOSE_ND2NZ_WITH_INTLV,
};

struct TransposeParamsExt {
  TransposeParamsExt() = default;
  TransposeParamsExt(uint16_t images, uint16_t channels, uint16_t height, uint16_t width, TransposeType type)
      : nSize(images), cSize(channels), hSize(height), wSize(width), transposeType(type) {}

  uint16_t nSize = 0;
  uint16_t cSize = 0;
  uint16_t hSize = 0;
  uint16_t wSize = 0;
  TransposeType transposeType = TransposeType::TRANSPOSE_ND2ND_B16;
};

template <class Source, class Target>
struct TransDataParams {
  Source srcLayout;
  Target dstLayout;
};

}  // namespace AscendC

namespace tilecalc_kernel {

/// Rows that fill whole blocks stay where they are, and the padding replaces what follows their original width.
template <class T, class Tiling>
void PadRows(const AscendC::LocalTensor<T>& target, const Operand& source, const AscendC::PadParams& params,
             const Tiling& tiling, const Scratch& scratch) {
  const int64_t pitch = PaddedToBlocks<T>(tiling.srcWidth);
  const bool stays = pitch == tiling.srcWidth;
  Issue(Padding{"Pad", At(target), source,
                Matrix{tiling.srcHeight, stays ? tiling.srcOriWidth : tiling.srcWidth, tiling.srcWidth}, pitch,
                stays ? 0 : params.leftPad, params.rightPad, ScalarOf<T>(params.padValue), scratch});
}

/// The tiling's fields have only numbers for names, and another meaning for each type.
template <class Tiling>
void TransposeAs(AscendC::TransposeType type, const Operand& target, const Operand& source, const Tiling& tiling,
                 const Scratch& scratch) {
  using Given = AscendC::TransposeType;
  const auto issue = [&](Reordering::Kind kind, int64_t first, int64_t second, int64_t third, int64_t fourth = 1) {
    Issue(Reordering{"Transpose", kind, target, source, {first, second, third, fourth}, scratch});
  };
  [[maybe_unused]] const auto swap = [&](Reordering::Kind kind) {
    issue(kind, tiling.param0, tiling.param1, tiling.param2);
  };
  const auto heads = [&](Reordering::Kind kind, int64_t length, int64_t width) {
    issue(kind, tiling.param1, tiling.param2, length, width);
  };
  constexpr int64_t kRows = AscendC::BLOCK_CUBE;
  switch (type) {
    case Given::TRANSPOSE_NZ2ND_0213: return heads(Reordering::kHeadsToNd, tiling.param4, tiling.param3);
    case Given::TRANSPOSE_NZ2NZ_0213: return heads(Reordering::kHeadsToNz, tiling.param4, tiling.param3);
    case Given::TRANSPOSE_NZ2NZ_012_WITH_N: return heads(Reordering::kSplitToNz, tiling.param9, tiling.param3);
    case Given::TRANSPOSE_NZ2ND_012_WITH_N: return heads(Reordering::kSplitToNd, tiling.param6 * kRows, tiling.param3);
    case Given::TRANSPOSE_NZ2ND_012_WITHOUT_N:
      return heads(Reordering::kJoinToNd, tiling.param6 * kRows, tiling.param3);
    case Given::TRANSPOSE_NZ2NZ_012_WITHOUT_N:
      return heads(Reordering::kJoinToNz, tiling.param6 * kRows, tiling.param3);
    case Given::TRANSPOSE_ND2ND_ONLY: return issue(Reordering::kSwapLast, 1, tiling.param1, tiling.param2);
#if __NPU_ARCH__ == 3510
    case Given::TRANSPOSE_ND2ND_021: return swap(Reordering::kSwapLast);
    case Given::TRANSPOSE_ND2ND_102: return swap(Reordering::kSwapFirst);
    case Given::TRANSPOSE_ND2ND_210: return swap(Reordering::kReverse);
#endif
    default: Refuse("the library's Transpose for this transposeType");
  }
}

template <AscendC::DataFormat kFrom, AscendC::DataFormat kTo, class Params>
void ChangeFormat(const Operand& target, const Operand& source, const Params& params, const Scratch& scratch) {
  using AscendC::DataFormat;
  const auto issue = [&](Reordering::Kind kind, const auto& shape) {
    using AscendC::Std::get;
    const int64_t plane = Whole(get<3>(shape)) * Whole(get<4>(shape));
    Issue(Reordering{"TransData",
                     kind,
                     target,
                     source,
                     {Whole(get<0>(shape)), Whole(get<1>(shape)), Whole(get<2>(shape)), plane},
                     scratch});
  };
  constexpr DataFormat kOther = kFrom == DataFormat::NCDHW ? kTo : kFrom;
  static_assert((kFrom == DataFormat::NCDHW || kTo == DataFormat::NCDHW) &&
                    (kOther == DataFormat::NDC1HWC0 || kOther == DataFormat::FRACTAL_Z_3D),
                "TransData goes between NCDHW and either NDC1HWC0 or FRACTAL_Z_3D");
  if constexpr (kFrom == DataFormat::NCDHW) {
    issue(kTo == DataFormat::NDC1HWC0 ? Reordering::kToNdc1hwc0 : Reordering::kToFractalZ3d,
          params.srcLayout.GetShape());
  } else {
    issue(kFrom == DataFormat::NDC1HWC0 ? Reordering::kFromNdc1hwc0 : Reordering::kFromFractalZ3d,
          params.dstLayout.GetShape());
  }
}

}  // namespace tilecalc_kernel

#define TILECALC_BROADCAST(Name)                                                                                   \
  template <class T, int32_t kRank, int32_t kAxis, bool kReusesSource = false, class... Scratch>                   \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* dst_shape,                       \
            const uint32_t* src_shape, const Scratch&... scratch) {                                                \
    tk::Issue(tk::Broadcasting{tk::At(dst), tk::At(src), kRank, dst_shape, src_shape, tk::ScratchIn(scratch...)}); \
  }

#define TILECALC_PAD(Name, tensor, ...)                                                                             \
  template <class T, class Tiling>                                                                                  \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const PadParams& params,                          \
            __VA_ARGS__ const Tiling& tiling) {                                                                     \
    tk::PadRows(dst, tk::At(src), params, tiling, tk::ScratchIn(tensor));                                           \
  }                                                                                                                 \
  template <class T, class Tiling>                                                                                  \
  void Un##Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const UnPadParams& params,                    \
                __VA_ARGS__ const Tiling& tiling) {                                                                 \
    const tk::Matrix kept = {tiling.srcHeight, int64_t{tiling.srcWidth} - params.rightPad, tiling.srcWidth};        \
    tk::Issue(tk::Padding{"UnPad", tk::At(dst), tk::At(src), kept, kept.columns, 0, 0, {}, tk::ScratchIn(tensor)}); \
  }

#define TILECALC_TRANSPOSE(Name, tensor, ...)                                                     \
  template <class T, class Tiling>                                                                \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, __VA_ARGS__ TransposeType type, \
            const Tiling& tiling) {                                                               \
    tk::TransposeAs(type, tk::At(dst), tk::At(src), tiling, tk::ScratchIn(tensor));               \
  }

#define TILECALC_TRANS_DATA(Name, tensor, ...)                                                                       \
  template <const TransDataConfig& kConfig, class T, class Source, class Target>                                     \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src,                                                    \
            __VA_ARGS__ const TransDataParams<Source, Target>& params) {                                             \
    tk::ChangeFormat<kConfig.srcFormat, kConfig.dstFormat>(tk::At(dst), tk::At(src), params, tk::ScratchIn(tensor)); \
  }

namespace AscendC {

TILECALC_BROADCAST(Broadcast)
TILECALC_BROADCAST(BroadCast)
TILECALC_BOTH_FORMS(TILECALC_PAD, Pad)
TILECALC_BOTH_FORMS(TILECALC_TRANSPOSE, Transpose)
TILECALC_BOTH_FORMS(TILECALC_TRANSPOSE, ConfusionTranspose)
TILECALC_BOTH_FORMS(TILECALC_TRANS_DATA, TransData)

/// The basic API's form, between NCHW and NHWC.
template <class T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& /*scratch*/,
               const TransposeParamsExt& params) {
  const TransposeType type = params.transposeType;
  if (type == TransposeType::TRANSPOSE_TYPE_NONE) return;
  if (type == TransposeType::TRANSPOSE_ND2ND_B16) return Transpose(dst, src);
  const bool is_to_nhwc = type == TransposeType::TRANSPOSE_NCHW2NHWC;
  if (!is_to_nhwc && type != TransposeType::TRANSPOSE_NHWC2NCHW) {
    tk::Issue(tk::Halt{true, "calls the basic Transpose with a transposeType of the library's"});
  }
  const int64_t plane = int64_t{params.hSize} * params.wSize;
  tk::Issue(tk::Reordering{"Transpose",
                           tk::Reordering::kSwapLast,
                           tk::At(dst),
                           tk::At(src),
                           {params.nSize, is_to_nhwc ? params.cSize : plane, is_to_nhwc ? plane : params.cSize, 1},
                           {}});
}

#if __NPU_ARCH__ == 3510
template <class T, int kRank = -1, uint32_t* kDstShape = nullptr, uint32_t* kSrcShape = nullptr>
void GetBroadcastTilingInfo(uint32_t rank, const uint32_t* /*dst_shape*/, const uint32_t* /*src_shape*/, bool is_padded,
                            BroadcastTiling& tiling) {
  if (is_padded) tk::Refuse("Broadcast with srcInnerPad");
  tiling.oriRank = rank;
}

template <class T, int kRank = -1, uint32_t* kDstShape = nullptr, uint32_t* kSrcShape = nullptr, bool kIsPadded = false>
void Broadcast(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* dst_shape,
               const uint32_t* src_shape, const BroadcastTiling* tiling) {
  tk::Issue(tk::Broadcasting{tk::At(dst), tk::At(src), tiling->oriRank, dst_shape, src_shape, {}});
}
#endif

}  // namespace AscendC

#endif
