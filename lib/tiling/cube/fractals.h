#pragma once

#include <cstdint>

// The cube unit works on fractals: 16 rows of 32 bytes.
namespace tilecalc::cube {

inline constexpr int64_t kFractalRows = 16;
inline constexpr int64_t kFractalRowBytes = 32;
inline constexpr int64_t kFractalBytes = kFractalRows * kFractalRowBytes;
inline constexpr int64_t kAccumulatorBytes = 4;  // of an element in L0C or in the bias table
inline constexpr int64_t kOutputFractalBytes = kFractalRows * kFractalRows * kAccumulatorBytes;

/// The extents of c = a·b: a is `rows` by `depth`, and b is `depth` by `columns`.
struct Extents {
  int64_t rows;
  int64_t columns;
  int64_t depth;
};

}  // namespace tilecalc::cube
