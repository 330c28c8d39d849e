#ifndef TILECALC_KERNEL_LIBRARY_OPTIONS_H_
#define TILECALC_KERNEL_LIBRARY_OPTIONS_H_

// The library's options that CANN's tiling headers declare too. A program with its own `main` sees both, so each group
// claims the guard that keeps the other declaration out.

#include "tensors.h"

namespace AscendC {

#ifndef ASCC_ENUM_REDUCEPATTERN
#define ASCC_ENUM_REDUCEPATTERN
// clang-format off
enum class ReducePattern : uint32_t {
  AR, RA, R, ARA, ARAR, ARARA, ARARAR, ARARARA, ARARARAR, ARARARARA, RAR, RARA, RARAR, RARARA, RARARAR, RARARARA,
};
// clang-format on
#endif

#ifndef ASCC_PARAM_TRANSDATACONFIG
#define ASCC_PARAM_TRANSDATACONFIG
struct TransDataConfig {
  DataFormat srcFormat;
  DataFormat dstFormat;
};
#endif

#ifndef INCLUDE_SORT_SORT_UTILS_CONSTANTS_H
#define INCLUDE_SORT_SORT_UTILS_CONSTANTS_H
enum class SortType { RADIX_SORT, MERGE_SORT };
#endif

#ifndef ASCC_STRUCT_SORTCONFIG
#define ASCC_STRUCT_SORTCONFIG
struct SortConfig {
  SortType type = SortType::RADIX_SORT;
  bool isDescend = false;
};
#endif

#ifndef LIB_SORT_TOPK_UTILS_CONSTANTS_H
#define LIB_SORT_TOPK_UTILS_CONSTANTS_H
enum class TopKMode { TOPK_NORMAL, TOPK_NSMALL };
enum class TopKAlgo { RADIX_SELECT, MERGE_SORT };
enum class TopKOrder { UNSET, LARGEST, SMALLEST };

struct TopKConfig {
  TopKAlgo algo = TopKAlgo::MERGE_SORT;
  TopKOrder order = TopKOrder::UNSET;
  bool sorted = true;
};
#endif

// The engine has one way to compute a function, so it ignores the choice of an algorithm.
#define TILECALC_ALGORITHMS(Name, default_config, first, second) \
  enum class Name##Algo{first, second};                          \
  struct Name##Config {                                          \
    Name##Algo algo = Name##Algo::first;                         \
  };                                                             \
  inline constexpr Name##Config default_config = {};

#ifndef LIB_MATH_SIN_UTILS_H
#define LIB_MATH_SIN_UTILS_H
TILECALC_ALGORITHMS(Sin, defaultSinConfig, POLYNOMIAL_APPROXIMATION, RADIAN_REDUCTION)
#endif

#ifndef LIB_MATH_COS_UTILS_H
#define LIB_MATH_COS_UTILS_H
TILECALC_ALGORITHMS(Cos, defaultCosConfig, POLYNOMIAL_APPROXIMATION, RADIAN_REDUCTION)
#endif

}  // namespace AscendC

#endif
