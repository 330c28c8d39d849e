#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "lib/base/message.h"
#include "lib/model/case.h"

namespace tilecalc::deformable_conv2d {

// Places in the signature.
inline constexpr size_t kX = 0;
inline constexpr size_t kWeight = 1;
inline constexpr size_t kOffset = 2;
inline constexpr size_t kBias = 3;
inline constexpr size_t kKernelSize = 0;
inline constexpr size_t kStride = 1;
inline constexpr size_t kPadding = 2;
inline constexpr size_t kDilation = 3;
inline constexpr size_t kGroups = 4;
inline constexpr size_t kDeformableGroups = 5;
inline constexpr size_t kModulated = 6;
inline constexpr size_t kOut = 0;
inline constexpr size_t kDeformOut = 1;

/// Of each input, for messages.
inline constexpr auto kLayouts = std::to_array<std::string_view>(
    {"[n, inH, inW, inC]", "[outC, kH, kW, inC/groups]", "[n, outH, outW, 3*deformable_groups*kH*kW]", "[outC]"});

/// The last axis of `offset` has three planes: the column shifts, the row shifts and the masks.
inline constexpr int64_t kOffsetPlanes = 3;

/// The most sampling points that a core handles at once.
inline constexpr int64_t kMostPoints = 2048;

/// The height or the width.
struct Axis {
  int64_t input;
  int64_t taps;
  int64_t stride;
  int64_t dilation;
  int64_t pad_before;
  int64_t pad_after;

  /// How far the window can move over the padded input; negative if it does not fit. Empty if that overflows.
  std::optional<int64_t> travel() const;

  /// CANN's division truncates, so a window that nearly fits gives one output.
  int64_t output() const { return (travel().value_or(-stride) / stride) + 1; }
};

struct Problem {
  Dtype dtype;
  int64_t batch;
  int64_t in_channels;
  int64_t out_channels;
  Axis height;
  Axis width;
  int64_t groups;
  int64_t deformable_groups;
  bool has_bias;
  bool modulated;

  int64_t taps() const { return height.taps * width.taps; }
  Shape offset_shape() const;
  Shape out_shape() const { return {batch, height.output(), out_channels, width.output()}; }
  Shape deform_out_shape() const;

  Message summary() const {
    return Message(
        "{} x {} output rows of {} columns in {}, each sampling {} taps of {} channels, for {} channels of out", batch,
        height.output(), width.output(), dtype, taps(), in_channels, out_channels);
  }
};

/// Whether the attributes and the ranks of x and weight are such that there is a `Problem`.
std::optional<Message> fault_in_geometry(const Case& request);
Problem problem_of(const Case& request);

/// Why the case is rejected, unless that is for the tiling of its product.
std::optional<Message> fault_in(const Case& request);

}  // namespace tilecalc::deformable_conv2d
