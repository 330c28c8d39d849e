#pragma once

#include <cstddef>

// Positions in the signature.
namespace tilecalc::batch_norm_grad {

inline constexpr size_t kDy = 0;
inline constexpr size_t kX = 1;
inline constexpr size_t kScale = 2;
inline constexpr size_t kMean = 3;
inline constexpr size_t kDeviation = 4;  // 1/σ in training, and the variance in inference
inline constexpr size_t kUnread = 5;

inline constexpr size_t kEpsilon = 0;
inline constexpr size_t kDataFormat = 1;
inline constexpr size_t kIsTraining = 2;
inline constexpr size_t kOutputMask = 3;

inline constexpr size_t kDx = 0;
inline constexpr size_t kDgamma = 1;
inline constexpr size_t kDbeta = 2;

}  // namespace tilecalc::batch_norm_grad
