#ifndef TILECALC_KERNEL_NORMALISATION_H_
#define TILECALC_KERNEL_NORMALISATION_H_

// The high-level library's normalisations, their gradients and Welford's running moments.

#include "library_forms.h"
#include "library_options.h"

namespace AscendC {

struct LayerNormConfig {
  bool isNoBeta = false;
  bool isNoGamma = false;
  bool isOnlyOutput = false;
  bool isOutputRstd = true;
};

inline constexpr LayerNormConfig LNCFG_NORM = {};

struct LayerNormPara {
  uint32_t aLength;
  uint32_t rLength;
  uint32_t rLengthWithPadding;
};

using NormalizePara = LayerNormPara;

struct NormalizeConfig {
  ReducePattern reducePattern = ReducePattern::AR;
  int32_t aLength = -1;
  bool isNoBeta = false;
  bool isNoGamma = false;
  bool isOnlyOutput = false;
};

constexpr NormalizeConfig GetNormalizeConfig(bool lacks_beta, bool lacks_gamma) {
  return {ReducePattern::AR, -1, lacks_beta, lacks_gamma};
}

inline constexpr NormalizeConfig NLCFG_NORM = GetNormalizeConfig(false, false);
inline constexpr NormalizeConfig NLCFG_NOBETA = GetNormalizeConfig(true, false);
inline constexpr NormalizeConfig NLCFG_NOGAMMA = GetNormalizeConfig(false, true);
inline constexpr NormalizeConfig NLCFG_NOOPT = GetNormalizeConfig(true, true);

struct LayerNormGradShapeInfo {
  DataFormat dataFormat = DataFormat::ND;
};

struct WelfordUpdateConfig {
  bool isInplace = false;
};

inline constexpr WelfordUpdateConfig WFUPDATE_DEFAULT_CFG = {};

struct WelfordUpdateParam {
  uint32_t rnLength;
  uint32_t abLength;
  uint32_t abComputeLength;
  float nRec;
};

struct WelfordFinalizeConfig {
  bool isCorrection = false;
};

inline constexpr WelfordFinalizeConfig WFFINALIZE_DEFAULT_CFG = {};

struct WelfordFinalizePara {
  uint32_t rnLength;
  uint32_t abLength;
  uint32_t headCount;
  uint32_t headCountLength;
  uint32_t tailCount;
  uint32_t tailCountLength;
  float abRec;
  float rRec;
  float rRecWithCorrection = 0;
};

}  // namespace AscendC

namespace tilecalc_kernel {

template <class Tiling>
Matrix NormalisedRows(const Tiling& tiling) {
  return {int64_t{tiling.bLength} * tiling.sLength, tiling.originalHLength, tiling.hLength};
}

inline Matrix NormalisedRows(const AscendC::LayerNormPara& shape) {
  return {shape.aLength, shape.rLength, shape.rLengthWithPadding};
}

template <Normalisation::Form kForm, class Tiling>
void IssueNormalisation(Normalisation call, const Tiling& tiling) {
  if constexpr (kForm == Normalisation::kGroups) {
    call.shape = {int64_t{tiling.n} * tiling.c, tiling.hw, tiling.hwAlignSize};
    call.channels = tiling.c;
    call.group_size = tiling.d;
  } else if constexpr (kForm == Normalisation::kColumns) {
    call.shape = Dense(tiling.originalBLength, tiling.meanVarSize);
  } else {
    call.shape = NormalisedRows(tiling);
  }
  Issue(call);
}

inline void MergeMoments(const Moments& results, const Moments& parts, const Operand& counts, const Scratch& scratch,
                         const AscendC::WelfordFinalizePara& para, bool is_corrected) {
  WelfordMerge call{results,        parts,          counts,    para.abLength, para.headCountLength,
                    para.headCount, para.tailCount, para.rRec, para.rRec,     scratch};
  if (is_corrected) call.variance_factor = para.rRecWithCorrection;
  if (!counts.is_given() && (para.tailCount == 0 || para.tailCountLength == 0)) {
    call.head_count = call.tail_count = para.rnLength;
    call.mean_factor = para.abRec / static_cast<float>(para.rnLength);
  }
  Issue(call);
}

}  // namespace tilecalc_kernel

#define TILECALC_RMS_NORM(Name, tensor, ...)                                                             \
  template <class T, bool kIsBasicBlock = false, class Number, class Tiling,                             \
            std::enable_if_t<std::is_convertible_v<Number, float>, int> = 0>                             \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& gamma,           \
            __VA_ARGS__ Number epsilon, const Tiling& tiling) {                                          \
    tk::Issue(tk::Normalisation{#Name, tk::Normalisation::kRms, tk::At(dst), tk::At(src), tk::At(gamma), \
                                tk::Operand(), tk::NormalisedRows(tiling), tk::As<T>(epsilon),           \
                                tk::ScratchIn(tensor)});                                                 \
  }

#define TILECALC_CENTRED_NORM(Name, form, tensor, ...)                                                   \
  template <class T, bool kReusesSource = false, bool kIsBasicBlock = false, class Number, class Tiling, \
            tk::IfNumber<Number> = 0>                                                                    \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& means, const LocalTensor<T>& variances,     \
            const LocalTensor<T>& src, const LocalTensor<T>& gamma, const LocalTensor<T>& beta,          \
            __VA_ARGS__ Number epsilon, const Tiling& tiling) {                                          \
    const tk::Normalisation call{#Name,                                                                  \
                                 tk::Normalisation::form,                                                \
                                 tk::At(dst),                                                            \
                                 tk::At(src),                                                            \
                                 tk::At(gamma),                                                          \
                                 tk::At(beta),                                                           \
                                 tk::Matrix(),                                                           \
                                 tk::As<T>(epsilon),                                                     \
                                 tk::ScratchIn(tensor),                                                  \
                                 tk::Moments{tk::At(means), tk::At(variances)}};                         \
    tk::IssueNormalisation<tk::Normalisation::form>(call, tiling);                                       \
  }

#define TILECALC_LAYER_NORM_OF_ROWS(Name, tensor, ...)                                                               \
  template <class U, class T, bool kReusesSource = false, const LayerNormConfig& kConfig = LNCFG_NORM, class Tiling> \
  void Name(const LocalTensor<T>& dst, const LocalTensor<float>& means, const LocalTensor<float>& spreads,           \
            const LocalTensor<T>& src, const LocalTensor<U>& gamma, const LocalTensor<U>& beta, float epsilon,       \
            __VA_ARGS__ const LayerNormPara& shape, const Tiling& /*tiling*/) {                                      \
    const tk::Moments results = {tk::At(means), tk::AtIf(!kConfig.isOutputRstd, spreads),                            \
                                 tk::AtIf(kConfig.isOutputRstd, spreads)};                                           \
    tk::Issue(tk::Normalisation{#Name, tk::Normalisation::kRows, tk::At(dst), tk::At(src),                           \
                                tk::AtIf(!kConfig.isNoGamma, gamma), tk::AtIf(!kConfig.isNoBeta, beta),              \
                                tk::NormalisedRows(shape), epsilon, tk::ScratchIn(tensor), results});                \
  }

#define TILECALC_NORMALIZE(Name, tensor, ...)                                                               \
  template <class U, class T, bool kReusesSource = false, const NormalizeConfig& kConfig = NLCFG_NORM>      \
  void Name(const LocalTensor<T>& dst, const LocalTensor<float>& inverses, const LocalTensor<float>& means, \
            const LocalTensor<float>& variances, const LocalTensor<T>& src, const LocalTensor<U>& gamma,    \
            const LocalTensor<U>& beta, __VA_ARGS__ float epsilon, const NormalizePara& shape) {            \
    const tk::Moments results = {{}, {}, tk::At(inverses)};                                                 \
    tk::Issue(tk::Normalisation{#Name, tk::Normalisation::kRows, tk::At(dst), tk::At(src),                  \
                                tk::AtIf(!kConfig.isNoGamma, gamma), tk::AtIf(!kConfig.isNoBeta, beta),     \
                                tk::NormalisedRows(shape), epsilon, tk::ScratchIn(tensor), results,         \
                                tk::Moments{tk::At(means), tk::At(variances)}});                            \
  }

// The manual calls the third tensor `rstd`, and the library puts the variance there.
#define TILECALC_DEEP_NORM(Name, tensor, ...)                                                                         \
  template <class T, bool kReusesSource = false, bool kIsBasicBlock = false, class Alpha, class Number, class Tiling> \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& means, const LocalTensor<T>& variances,                  \
            const LocalTensor<T>& src, const LocalTensor<T>& residual, const LocalTensor<T>& beta,                    \
            const LocalTensor<T>& gamma, __VA_ARGS__ Alpha alpha, Number epsilon, const Tiling& tiling) {             \
    tk::Issue(tk::Normalisation{#Name, tk::Normalisation::kRows, tk::At(dst), tk::At(src), tk::At(gamma),             \
                                tk::At(beta), tk::NormalisedRows(tiling), tk::As<T>(epsilon), tk::ScratchIn(tensor),  \
                                tk::Moments{tk::At(means), tk::At(variances)}, tk::Moments(), tk::At(residual),       \
                                tk::As<T>(alpha)});                                                                   \
  }

#define TILECALC_LAYER_NORM_GRAD(Name, tensor, ...)                                                                \
  template <class T, bool kReusesSource = false, class Number, class Tiling, tk::IfNumber<Number> = 0>             \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& normalised, const LocalTensor<T>& grad,               \
            const LocalTensor<T>& src, const LocalTensor<T>& variances, const LocalTensor<T>& means,               \
            const LocalTensor<T>& gamma, __VA_ARGS__ Number epsilon, const Tiling& tiling,                         \
            const LayerNormGradShapeInfo& /*format*/ = {}) {                                                       \
    tk::Issue(tk::NormalisationGradient{tk::At(dst), tk::At(normalised), tk::At(grad), tk::At(src),                \
                                        tk::Moments{tk::At(means), tk::At(variances)}, tk::At(gamma),              \
                                        tk::NormalisedRows(tiling), tk::As<T>(epsilon), tk::ScratchIn(tensor)});   \
  }                                                                                                                \
  template <class T, bool kReusesSource = false, class Tiling>                                                     \
  void Name##Beta(const LocalTensor<T>& of_gamma, const LocalTensor<T>& of_beta, const LocalTensor<T>& normalised, \
                  const LocalTensor<T>& grad, __VA_ARGS__ const Tiling& tiling) {                                  \
    tk::Issue(tk::ParameterGradient{tk::At(of_gamma), tk::At(of_beta), tk::At(normalised), tk::At(grad),           \
                                    tk::NormalisedRows(tiling), tk::ScratchIn(tensor)});                           \
  }

#define TILECALC_WELFORD(Name, tensor, ...)                                                                           \
  template <class T, class U, bool kReusesSource = false, const WelfordUpdateConfig& kConfig = WFUPDATE_DEFAULT_CFG>  \
  void Name##Update(const LocalTensor<U>& means, const LocalTensor<U>& squares, const LocalTensor<U>& earlier_means,  \
                    const LocalTensor<U>& earlier_squares, const LocalTensor<T>& src,                                 \
                    __VA_ARGS__ const WelfordUpdateParam& para) {                                                     \
    tk::Issue(tk::WelfordStep{                                                                                        \
        tk::Moments{tk::At(means), tk::At(squares)}, tk::Moments{tk::At(earlier_means), tk::At(earlier_squares)},     \
        tk::At(src), para.abComputeLength, kConfig.isInplace ? para.abLength : 0, para.nRec, tk::ScratchIn(tensor)}); \
  }                                                                                                                   \
  template <bool kReusesSource = false, const WelfordFinalizeConfig& kConfig = WFFINALIZE_DEFAULT_CFG>                \
  void Name##Finalize(const LocalTensor<float>& mean, const LocalTensor<float>& variance,                             \
                      const LocalTensor<float>& means, const LocalTensor<float>& squares,                             \
                      __VA_ARGS__ const WelfordFinalizePara& para) {                                                  \
    tk::MergeMoments({tk::At(mean), tk::At(variance)}, {tk::At(means), tk::At(squares)}, {}, tk::ScratchIn(tensor),   \
                     para, kConfig.isCorrection);                                                                     \
  }                                                                                                                   \
  template <bool kReusesSource = false, const WelfordFinalizeConfig& kConfig = WFFINALIZE_DEFAULT_CFG>                \
  void Name##Finalize(const LocalTensor<float>& mean, const LocalTensor<float>& variance,                             \
                      const LocalTensor<float>& means, const LocalTensor<float>& squares,                             \
                      const LocalTensor<int32_t>& counts, __VA_ARGS__ const WelfordFinalizePara& para) {              \
    tk::MergeMoments({tk::At(mean), tk::At(variance)}, {tk::At(means), tk::At(squares)}, tk::At(counts),              \
                     tk::ScratchIn(tensor), para, kConfig.isCorrection);                                              \
  }

namespace AscendC {

TILECALC_BOTH_FORMS(TILECALC_RMS_NORM, RmsNorm)
TILECALC_BOTH_FORMS(TILECALC_CENTRED_NORM, LayerNorm, kRows)
TILECALC_BOTH_FORMS(TILECALC_CENTRED_NORM, BatchNorm, kColumns)
TILECALC_BOTH_FORMS(TILECALC_CENTRED_NORM, GroupNorm, kGroups)
TILECALC_BOTH_FORMS(TILECALC_LAYER_NORM_OF_ROWS, LayerNorm)
TILECALC_BOTH_FORMS(TILECALC_NORMALIZE, Normalize)
TILECALC_BOTH_FORMS(TILECALC_DEEP_NORM, DeepNorm)
TILECALC_BOTH_FORMS(TILECALC_LAYER_NORM_GRAD, LayerNormGrad)
TILECALC_BOTH_FORMS(TILECALC_WELFORD, Welford)

}  // namespace AscendC

#endif
