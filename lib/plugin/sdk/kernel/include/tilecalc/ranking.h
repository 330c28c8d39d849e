#ifndef TILECALC_KERNEL_RANKING_H_
#define TILECALC_KERNEL_RANKING_H_

// The high-level library's `TopK`, and the 950's `Sort` of plain values.

#include "library_forms.h"
#include "library_options.h"

namespace AscendC {

struct TopKInfo {
  int32_t outter = 1;
  int32_t inner = 0;
  int32_t n = 0;
};

inline constexpr TopKConfig defaultTopKConfig = {};
inline constexpr SortConfig DEFAULT_SORT_CONFIG = {};

}  // namespace AscendC

namespace tilecalc_kernel {

inline void SortValues(const AscendC::SortConfig& config, const Operand& target, const Operand& target_indices,
                       const Operand& source, const Operand& source_indices, int64_t count, const Scratch& scratch) {
  Issue(Ranking{Ranking::kSort, config.type == AscendC::SortType::RADIX_SORT, config.isDescend, target, target_indices,
                source, source_indices, Operand(), Dense(1, count), count, scratch});
}

}  // namespace tilecalc_kernel

#define TILECALC_TOP_K(Name, tensor, ...)                                                                          \
  template <class T, bool kHasIndices = false, bool kHasFinished = false, bool kReusesSource = false,              \
            TopKMode kMode = TopKMode::TOPK_NORMAL, const TopKConfig& kConfig = defaultTopKConfig, class Tiling>   \
  void Name(const LocalTensor<T>& dst, const LocalTensor<int32_t>& dst_indices, const LocalTensor<T>& src,         \
            const LocalTensor<int32_t>& src_indices, const LocalTensor<bool>& finished, __VA_ARGS__ int32_t kept,  \
            const Tiling& /*tiling*/, const TopKInfo& info, bool takes_largest = true) {                           \
    const tk::Matrix shape = {info.outter, info.n, info.inner};                                                    \
    tk::Issue(tk::Ranking{kMode == TopKMode::TOPK_NORMAL ? tk::Ranking::kTop : tk::Ranking::kTopOfShortRows,       \
                          kConfig.algo == TopKAlgo::RADIX_SELECT,                                                  \
                          kConfig.order == TopKOrder::UNSET ? takes_largest : kConfig.order == TopKOrder::LARGEST, \
                          tk::At(dst), tk::At(dst_indices), tk::At(src), tk::AtIf(kHasIndices, src_indices),       \
                          tk::AtIf(kHasFinished, finished), shape, kept, tk::ScratchIn(tensor)});                  \
  }

#define TILECALC_SORT(Name, tensor, ...)                                                                      \
  template <class T, bool kReusesSource = false, const SortConfig& kConfig = DEFAULT_SORT_CONFIG>             \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, __VA_ARGS__ uint32_t count) {               \
    tk::SortValues(kConfig, tk::At(dst), {}, tk::At(src), {}, count, tk::ScratchIn(tensor));                  \
  }                                                                                                           \
  template <class T, bool kReusesSource = false, const SortConfig& kConfig = DEFAULT_SORT_CONFIG>             \
  void Name(const LocalTensor<T>& dst, const LocalTensor<uint32_t>& dst_indices, const LocalTensor<T>& src,   \
            __VA_ARGS__ uint32_t count) {                                                                     \
    tk::SortValues(kConfig, tk::At(dst), tk::At(dst_indices), tk::At(src), {}, count, tk::ScratchIn(tensor)); \
  }                                                                                                           \
  template <class T, class U, bool kReusesSource = false, const SortConfig& kConfig = DEFAULT_SORT_CONFIG>    \
  void Name(const LocalTensor<T>& dst, const LocalTensor<U>& dst_indices, const LocalTensor<T>& src,          \
            const LocalTensor<U>& src_indices, __VA_ARGS__ uint32_t count) {                                  \
    tk::SortValues(kConfig, tk::At(dst), tk::At(dst_indices), tk::At(src), tk::At(src_indices), count,        \
                   tk::ScratchIn(tensor));                                                                    \
  }

namespace AscendC {

TILECALC_BOTH_FORMS(TILECALC_TOP_K, TopK)

#if __NPU_ARCH__ == 3510
TILECALC_BOTH_FORMS(TILECALC_SORT, Sort)
#endif

}  // namespace AscendC

#endif
