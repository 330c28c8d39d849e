#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "lib/base/message.h"
#include "lib/model/case.h"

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

/// dy, x and dx, whatever their format, as row-major (rows, channels, columns). CANN's names are r1, a and r0.
struct View {
  int64_t rows;
  int64_t channels;
  int64_t columns;

  int64_t values_of_channel() const { return rows * columns; }
  int64_t elements() const { return channels * values_of_channel(); }
};

struct Problem {
  Dtype dtype;
  View view;
  bool training;
  float epsilon;
  std::array<bool, 3> wanted;  // dx, dγ, dβ

  Message summary() const {
    return Message("{} in {}, folded to r1 {} x a {} x r0 {}, which is {} values to a channel",
                   std::string_view(training ? "training" : "inference"), dtype, view.rows, view.channels, view.columns,
                   view.values_of_channel());
  }
};

/// The type of dy or x, whose format defaults to `data_format`.
TensorType big_input(const Case& request, size_t index);

/// None unless the tensor has one of the four formats, and that format's rank.
std::optional<size_t> channel_axis(const TensorType& tensor);

std::optional<Message> fault_in(const Case& request);

/// For a case without a fault.
Problem problem_of(const Case& request);

}  // namespace tilecalc::batch_norm_grad
