#ifndef TILECALC_KERNEL_CUBE_H_
#define TILECALC_KERNEL_CUBE_H_

// `Mmad`, and `Fixpipe`, which takes its sums out of L0C.

#include "cube_loads.h"

// Each of these has a form with one scale, and with a V before its name, a form with a scale for each column.
// clang-format off
#define TILECALC_SCALED_MODES(MODE) \
  MODE(DEQF16, kInt32, kFloat16, false) \
  MODE(QF322B8_PRE, kFloat32, kInt8, false) \
  MODE(REQ8, kInt32, kInt8, false) \
  MODE(QF322FP8_PRE, kFloat32, kFloat8E4m3, true) \
  MODE(QF322HIF8_PRE, kFloat32, kHifloat8, true) \
  MODE(QS322BF16_PRE, kInt32, kBfloat16, true) \
  MODE(QF322F16_PRE, kFloat32, kFloat16, true) \
  MODE(QF322BF16_PRE, kFloat32, kBfloat16, true) \
  MODE(QF322F32_PRE, kFloat32, kFloat32, true)
// clang-format on
#define TILECALC_MODE_NAMES(name, source, target, needs_950) name, V##name,
#define TILECALC_MODE_FACTS(name, source, target, needs_950)       \
  {#name, Type::source, Type::target, QuantMode::kOne, needs_950}, \
      {"V" #name, Type::source, Type::target, QuantMode::kEachColumn, needs_950},

enum QuantMode_t { NoQuant, F322F16, F322BF16, TILECALC_SCALED_MODES(TILECALC_MODE_NAMES) };

namespace AscendC {

struct MmadParams {
  MmadParams() = default;
  constexpr MmadParams(tk::Whole own_m, tk::Whole own_n, tk::Whole own_k, tk::Whole unit_flag, bool cmatrix_source,
                       bool cmatrix_init_val)
      : m(own_m),
        n(own_n),
        k(own_k),
        unitFlag(unit_flag),
        cmatrixSource(cmatrix_source),
        cmatrixInitVal(cmatrix_init_val) {}
  constexpr MmadParams(tk::Whole own_m, tk::Whole own_n, tk::Whole own_k, bool is_bias, tk::Whole fm_offset,
                       bool en_ssparse, bool en_winograd_a, bool en_winograd_b)
      : m(own_m),
        n(own_n),
        k(own_k),
        isBias(is_bias),
        fmOffset(fm_offset),
        enSsparse(en_ssparse),
        enWinogradA(en_winograd_a),
        enWinogradB(en_winograd_b) {}

  int64_t m = 0;
  int64_t n = 0;
  int64_t k = 0;
  bool isBias = false;
  int64_t fmOffset = 0;
  bool enSsparse = false;
  bool enWinogradA = false;
  bool enWinogradB = false;
  int64_t unitFlag = 0;
  bool kDirectionAlign = false;
  bool cmatrixSource = false;
  bool cmatrixInitVal = true;
  bool disableGemv = false;
};

enum class CO2Layout : uint8_t { NZ, ROW_MAJOR, COLUMN_MAJOR };

struct FixpipeConfig {
  constexpr FixpipeConfig(CO2Layout layout, bool is_to_ub = false) : format(layout), isToUB(is_to_ub) {}

  CO2Layout format;
  bool isToUB;
};

inline constexpr FixpipeConfig CFG_NZ = {CO2Layout::NZ};
inline constexpr FixpipeConfig CFG_ROW_MAJOR = {CO2Layout::ROW_MAJOR};
inline constexpr FixpipeConfig CFG_COLUMN_MAJOR = {CO2Layout::COLUMN_MAJOR};

struct FixpipeParamsV220 {
  FixpipeParamsV220() = default;
  constexpr FixpipeParamsV220(tk::Whole n_size, tk::Whole m_size, tk::Whole src_stride, tk::Whole dst_stride,
                              bool relu_en)
      : nSize(n_size), mSize(m_size), srcStride(src_stride), dstStride(dst_stride), reluEn(relu_en) {}
  constexpr FixpipeParamsV220(tk::Whole n_size, tk::Whole m_size, tk::Whole src_stride, tk::Whole dst_stride,
                              bool relu_en, QuantMode_t quant_pre, uint64_t deq_scalar, tk::Whole nd_num,
                              tk::Whole src_nd_stride, tk::Whole dst_nd_stride, tk::Whole unit_flag,
                              bool is_channel_split = false)
      : nSize(n_size),
        mSize(m_size),
        srcStride(src_stride),
        dstStride(dst_stride),
        reluEn(relu_en),
        quantPre(quant_pre),
        deqScalar(deq_scalar),
        ndNum(nd_num),
        srcNdStride(src_nd_stride),
        dstNdStride(dst_nd_stride),
        unitFlag(unit_flag),
        isChannelSplit(is_channel_split) {}

  int64_t nSize = 0;
  int64_t mSize = 0;
  int64_t srcStride = 0;
  int64_t dstStride = 0;
  bool reluEn = false;
  QuantMode_t quantPre{};
  uint64_t deqScalar = 0;
  int64_t ndNum = 1;
  int64_t srcNdStride = 0;
  int64_t dstNdStride = 0;
  int64_t unitFlag = 0;
  bool isChannelSplit = false;
};

struct DataCopyCO12DstParams {
  DataCopyCO12DstParams() = default;
  constexpr DataCopyCO12DstParams(tk::Whole n_size, tk::Whole m_size, tk::Whole dst_stride, tk::Whole src_stride,
                                  QuantMode_t quant_pre, tk::Whole relu_pre, bool channel_split, bool nz2nd_en)
      : nSize(n_size),
        mSize(m_size),
        dstStride(dst_stride),
        srcStride(src_stride),
        quantPre(quant_pre),
        reluPre(relu_pre),
        channelSplit(channel_split),
        nz2ndEn(nz2nd_en) {}

  int64_t nSize = 0;
  int64_t mSize = 0;
  int64_t dstStride = 0;
  int64_t srcStride = 0;
  QuantMode_t quantPre{};
  int64_t reluPre = 0;
  bool channelSplit = false;
  bool nz2ndEn = false;
  int64_t unitFlag = 0;
  int64_t sid = 0;
};

struct Nz2NdParams {
  Nz2NdParams() = default;
  constexpr Nz2NdParams(tk::Whole nd_num, tk::Whole src_nd_stride, tk::Whole dst_nd_stride)
      : ndNum(nd_num), srcNdStride(src_nd_stride), dstNdStride(dst_nd_stride) {}

  int64_t ndNum = 1;
  int64_t srcNdStride = 0;
  int64_t dstNdStride = 0;
};

struct Nz2DnParams {
  Nz2DnParams() = default;
  constexpr Nz2DnParams(tk::Whole dn_num, tk::Whole src_nz_matrix_stride, tk::Whole dst_dn_matrix_stride,
                        tk::Whole src_nz_c0_stride)
      : dnNum(dn_num),
        srcNzMatrixStride(src_nz_matrix_stride),
        dstDnMatrixStride(dst_dn_matrix_stride),
        srcNzC0Stride(src_nz_c0_stride) {}

  int64_t dnNum = 1;
  int64_t srcNzMatrixStride = 0;
  int64_t dstDnMatrixStride = 0;
  int64_t srcNzC0Stride = 0;
};

template <CO2Layout kLayout = CO2Layout::ROW_MAJOR>
struct FixpipeParamsArch3510 {
  FixpipeParamsArch3510() = default;
  constexpr FixpipeParamsArch3510(tk::Whole n_size, tk::Whole m_size, tk::Whole src_stride, tk::Whole dst_stride)
      : nSize(n_size), mSize(m_size), srcStride(src_stride), dstStride(dst_stride) {}

  int64_t nSize = 0;
  int64_t mSize = 0;
  int64_t srcStride = 0;
  int64_t dstStride = 0;
  QuantMode_t quantPre{};
  uint64_t deqScalar = 0;
  bool reluEn = false;
  int64_t unitFlag = 0;
  int64_t dualDstCtl = 0;
  bool subBlockId = false;
  bool isChannelSplit = false;
  std::conditional_t<kLayout == CO2Layout::COLUMN_MAJOR, Nz2DnParams, Nz2NdParams> params;
};

template <CO2Layout kLayout = CO2Layout::ROW_MAJOR>
using FixpipeParamsC310 = FixpipeParamsArch3510<kLayout>;

enum class HF32Mode { ENABLE, DISABLE };
enum class HF32TransMode { NEAREST_ZERO, NEAREST_EVEN };

}  // namespace AscendC

namespace tilecalc_kernel {

/// In the order of `QuantMode_t`.
inline constexpr QuantMode kQuantModes[] = {{"NoQuant", Type::kOther, Type::kOther, QuantMode::kNone, false},
                                            {"F322F16", Type::kFloat32, Type::kFloat16, QuantMode::kNone, false},
                                            {"F322BF16", Type::kFloat32, Type::kBfloat16, QuantMode::kNone, false},
                                            TILECALC_SCALED_MODES(TILECALC_MODE_FACTS)};

inline Multiplication MultiplicationOf(const char* name, Multiplication::Kind kind, const Operand& target,
                                       const Operand& left, const Operand& right, const Operand& bias,
                                       const AscendC::MmadParams& params) {
  Multiplication::Start start =
      params.cmatrixSource || bias.is_given() ? Multiplication::kBias : Multiplication::kTarget;
  if (params.cmatrixInitVal && !params.isBias) start = Multiplication::kZero;
  return {name,
          kind,
          target,
          left,
          right,
          bias,
          params.m,
          params.n,
          params.k,
          start,
          params.unitFlag,
          params.kDirectionAlign,
          kind != Multiplication::kSparse && !params.disableGemv};
}

/// Gives the members that every form of the parameters has. Between fractals, 910B's stride counts blocks.
template <class Params>
Drain DrainOf(const char* name, const Operand& target, const Operand& source, Drain::Layout layout,
              const Params& params, bool counts_blocks) {
  Drain drain{name,
              target,
              source,
              layout,
              params.mSize,
              params.nSize,
              params.srcStride,
              0,
              params.dstStride,
              0,
              1,
              kQuantModes[params.quantPre],
              0,
              {},
              false,
              false,
              params.unitFlag};
  if (layout == Drain::kFractals && counts_blocks) drain.target_stride *= 256 / target.bits;
  return drain;
}

template <class Params>
Drain FixpipeOf(const Operand& target, const Operand& source, const Operand& scales, AscendC::CO2Layout layout,
                const Params& params) {
  constexpr bool kIsOf910B = std::is_same_v<Params, AscendC::FixpipeParamsV220>;
  Drain drain = DrainOf("Fixpipe", target, source, static_cast<Drain::Layout>(layout), params, kIsOf910B);
  drain.scale = params.deqScalar;
  drain.scales = scales.is_given() ? scales : SettingsOfCube().scales;
  drain.has_relu = params.reluEn;
  drain.splits_channels = params.isChannelSplit;
  const auto repeat = [&](int64_t count, int64_t source_stride, int64_t target_stride) {
    if (drain.layout == Drain::kFractals) return;
    drain.matrices = count;
    drain.source_matrix_stride = source_stride;
    drain.target_matrix_stride = target_stride;
  };
  if constexpr (kIsOf910B) {
    repeat(params.ndNum, params.srcNdStride * AscendC::BLOCK_CUBE, params.dstNdStride);
  } else {
    drain.sharing = static_cast<Drain::Sharing>(params.dualDstCtl != 0 ? params.dualDstCtl + 1 : params.subBlockId);
    if constexpr (std::is_same_v<decltype(params.params), AscendC::Nz2DnParams>) {
      repeat(params.params.dnNum, params.params.srcNzMatrixStride, params.params.dstDnMatrixStride);
      drain.source_row_stride = params.params.srcNzC0Stride;
    } else {
      repeat(params.params.ndNum, params.params.srcNdStride, params.params.dstNdStride);
    }
  }
  return drain;
}

}  // namespace tilecalc_kernel

#define TILECALC_MMAD(Name, kind)                                                                                    \
  template <class T, class U, class S>                                                                               \
  void Name(const LocalTensor<T>& dst, const LocalTensor<U>& fm, const LocalTensor<S>& filter,                       \
            const MmadParams& params) {                                                                              \
    tk::IssueToCube(                                                                                                 \
        tk::MultiplicationOf(#Name, tk::Multiplication::kind, tk::At(dst), tk::At(fm), tk::At(filter), {}, params)); \
  }                                                                                                                  \
  template <class T, class U, class S, class V>                                                                      \
  void Name(const LocalTensor<T>& dst, const LocalTensor<U>& fm, const LocalTensor<S>& filter,                       \
            const LocalTensor<V>& bias, const MmadParams& params) {                                                  \
    tk::IssueToCube(tk::MultiplicationOf(#Name, tk::Multiplication::kind, tk::At(dst), tk::At(fm), tk::At(filter),   \
                                         tk::At(bias), params));                                                     \
  }

#define TILECALC_FIXPIPE(...)                                                                              \
  template <class T, class U, const FixpipeConfig& kConfig = CFG_ROW_MAJOR, template <class> class Target> \
  void Fixpipe(const Target<T>& dst, const LocalTensor<U>& src, const __VA_ARGS__& params) {               \
    tk::IssueToCube(tk::FixpipeOf(tk::At(dst), tk::At(src), {}, kConfig.format, params));                  \
  }                                                                                                        \
  template <class T, class U, const FixpipeConfig& kConfig = CFG_ROW_MAJOR, template <class> class Target> \
  void Fixpipe(const Target<T>& dst, const LocalTensor<U>& src, const LocalTensor<uint64_t>& scales,       \
               const __VA_ARGS__& params) {                                                                \
    tk::IssueToCube(tk::FixpipeOf(tk::At(dst), tk::At(src), tk::At(scales), kConfig.format, params));      \
  }

namespace AscendC {

TILECALC_MMAD(Mmad, kPlain)
TILECALC_FIXPIPE(FixpipeParamsV220)
#if __NPU_ARCH__ == 3510
TILECALC_MMAD(MmadMx, kScaled)
TILECALC_FIXPIPE(FixpipeParamsArch3510<kConfig.format>)
#else
TILECALC_MMAD(MmadWithSparse, kSparse)
#endif

template <class T, class U, template <class> class Target>
void DataCopy(const Target<T>& dst, const LocalTensor<U>& src, const DataCopyCO12DstParams& params) {
  const tk::CubeSettings& settings = tk::SettingsOfCube();
  tk::Drain drain = tk::DrainOf("DataCopy", tk::At(dst), tk::At(src),
                                params.nz2ndEn ? tk::Drain::kRows : tk::Drain::kFractals, params, true);
  if (params.nz2ndEn) drain.matrices = settings.matrices;
  drain.source_matrix_stride = settings.source_matrix_stride * BLOCK_CUBE;
  drain.target_matrix_stride = settings.target_matrix_stride;
  drain.scale = settings.scale;
  drain.scales = settings.scales;
  drain.has_relu = params.reluPre != 0;
  drain.splits_channels = params.channelSplit;
  tk::IssueToCube(drain);
}

inline void SetFixpipeNz2ndFlag(tk::Whole matrices, tk::Whole source_stride, tk::Whole target_stride) {
  tk::CubeSettings& settings = tk::SettingsOfCube();
  settings.matrices = matrices;
  settings.source_matrix_stride = source_stride;
  settings.target_matrix_stride = target_stride;
}

inline void SetFixpipePreQuantFlag(uint64_t scale) { tk::SettingsOfCube().scale = scale; }

template <class T, bool kIsForRelu = false>
void SetFixPipeConfig(const LocalTensor<T>& scales, bool /*resets_unit_flags*/ = false) {
  if (!kIsForRelu) tk::SettingsOfCube().scales = tk::At(scales);
}

template <class T>
void SetFixPipeConfig(const LocalTensor<T>& /*of_relu*/, const LocalTensor<T>& scales,
                      bool /*resets_unit_flags*/ = false) {
  SetFixPipeConfig(scales);
}

inline void SetHF32Mode(bool is_on) { tk::SettingsOfCube().has_hf32 = is_on; }
inline void SetHF32Mode(HF32Mode mode) { SetHF32Mode(mode == HF32Mode::ENABLE); }
inline void SetHF32TransMode(bool is_away) { tk::SettingsOfCube().rounds_hf32_away = is_away; }
inline void SetHF32TransMode(HF32TransMode mode) { SetHF32TransMode(mode == HF32TransMode::NEAREST_ZERO); }

// These change only the order in which the cube unit goes through its fractals.
inline void SetMMRowMajor() {}
inline void SetMMColumnMajor() {}
inline void SetMMLayoutTransform(bool /*is_by_rows*/) {}

}  // namespace AscendC

#endif
