#include "ops/conv2d/route/route.h"

#include <array>

#include "lib/tiling/split.h"
#include "ops/cube/problem.h"

namespace tilecalc::conv2d {
namespace {

using cube::kFractalRowBytes;
using cube::kFractalRows;

// The front end has these as constants, whatever the platform.
constexpr int64_t kAssumedL1 = 524288;
constexpr int64_t kAssumedL1Offered = 524032;
constexpr int64_t kUbSetAside = 8192;

constexpr std::string_view kFitsMMode = "fits_m_mode";
constexpr std::string_view kExceedsHwMode = "exceeds_hw_mode";

template <class... Args>
Blocker blocked(std::string_view code, fmt::format_string<const Args&...> format, const Args&... args) {
  return {.code = code, .reason = Message(format, args...)};
}

Blocker beyond_window_loader() { return blocked("load3d_limits", "{}", kLoad3dLimits); }

/// The input rows under a fractal's 16 positions of the flattened output, which may start and end inside a row.
int64_t m_mode_rows(const Problem& problem) { return problem.height.span((kFractalRows / problem.width.output) + 2); }

LeastTiles least_tiles(const Problem& problem) {
  const int64_t bias = kFractalRows * problem.bias_size();
  return {.m_mode = (kFractalRowBytes * m_mode_rows(problem) * problem.width.input) + bias,
          .hw_mode = (kFractalRowBytes * problem.height.span(1) * problem.width.span(kFractalRows)) + bias};
}

bool is_one_dimensional(const Problem& problem) {
  return problem.height.input == 1 && problem.height.taps == 1 && !problem.height.padded();
}

/// What keeps a case from the 3-D kernel, which has an HW mode for images too wide for M mode.
Blocker split_w_blocker(const Problem& problem, Soc soc) {
  const Axis& height = problem.height;
  const Axis& width = problem.width;
  if (problem.groups != 1) return blocked("groups", "groups is {}, and must be 1", problem.groups);
  if (!cube::is_a2_or_a3(soc)) return blocked("soc", "the soc is {}, which is neither A2 nor A3", soc);
  if (height.pad_before != height.pad_after || width.pad_before != width.pad_after) {
    return blocked("asymmetric_padding", "the padding [{}, {}, {}, {}] is not symmetric", height.pad_before,
                   height.pad_after, width.pad_before, width.pad_after);
  }
  if (height.stride >= 2 * height.taps) {
    return blocked("stride_h", "the stride of {} rows is at least twice the window's {}", height.stride, height.taps);
  }
  const bool pointwise = problem.taps() == 1 && height.stride == 1 && width.stride == 1 && !problem.padded();
  if (problem.dtype == Dtype::kBfloat16 && pointwise && height.input != 1) {
    return blocked("load2d", "a pointwise convolution in bfloat16 needs no windows");
  }
  if (is_one_dimensional(problem)) return blocked("conv1d", "x and the window are one row high");
  if (problem.exceeds_load3d_limits()) return beyond_window_loader();
  if (problem.exceeds_kernel_area()) {
    return blocked("kernel_area", "{} taps are too many for the window loader", problem.taps());
  }
  const LeastTiles bytes = least_tiles(problem);
  if (bytes.m_mode <= kAssumedL1) {
    return blocked(kFitsMMode, "the least tile of whole rows takes {} bytes, and CANN assumes {} of L1", bytes.m_mode,
                   kAssumedL1);
  }
  if (bytes.hw_mode > kAssumedL1Offered) {
    return blocked(kExceedsHwMode, "even the least window takes {} bytes, and CANN assumes {} of L1", bytes.hw_mode,
                   kAssumedL1Offered);
  }
  return {.reason =
              Message("the least tile takes {} bytes with whole rows and {} with a window, and CANN assumes {} of L1",
                      bytes.m_mode, bytes.hw_mode, kAssumedL1)};
}

bool is_matmul(const Problem& problem, Soc soc) {
  const auto is_one_window = [](const Axis& axis) { return axis.dilation == 1 && axis.input == axis.taps; };
  return (cube::is_a2_or_a3(soc) || soc == Soc::kAscend950) && problem.groups == 1 && !problem.padded() &&
         is_one_window(problem.height) && is_one_window(problem.width);
}

/// The path `c04` packs up to four channels into four lanes.
bool has_small_channels(const Problem& problem, Soc soc) {
  if (problem.groups != 1 || problem.in_channels > 4 || problem.exceeds_load3d_limits()) return false;
  if (problem.dtype == Dtype::kBfloat16) return cube::is_a2_or_a3(soc);
  // CANN names this one layer.
  return problem.dtype == Dtype::kFloat16 &&
         (cube::is_a2_or_a3(soc) || soc == Soc::kAscend310B || soc == Soc::kAscend950) &&
         problem.x_shape() == Shape{320, 3, 224, 224} && problem.weight_shape() == Shape{768, 3, 32, 32};
}

bool small_channels_fit(const Problem& problem) {
  constexpr int64_t kPixelBytes = 8;
  const bool windowed = is_one_dimensional(problem);
  const int64_t columns = windowed ? problem.width.span(kFractalRows) : problem.width.input;
  const int64_t bytes = (kPixelBytes * m_mode_rows(problem) * columns) + (problem.bias ? 64 : 0);
  return problem.taps() <= 16380 && bytes <= kAssumedL1 && (windowed || columns <= 32767);
}

DmaLimits dma_limits(const Problem& problem, const Platform& platform) {
  const int64_t rows = problem.height.span(ceil_div(kFractalRows, problem.width.output));
  DmaLimits limits{.input = kFractalRowBytes * rows * problem.width.span(kFractalRows),
                   .weight = cube::kFractalBytes * problem.taps(),
                   .bias = kFractalRows * problem.bias_size()};
  if (problem.exceeds_kernel_area()) {
    limits.cause = "kernel_area";
  } else if (limits.total() > platform.l1_size) {
    limits.cause = "l1";
  } else if (static_cast<uint64_t>(platform.ub_size - kUbSetAside) < cube::kFractalBytes) {
    limits.cause = "ub";
  } else if ((2 * cube::kFractalBytes) + limits.bias > platform.l1_size) {
    limits.cause = "l1_dma_tile";
  }
  return limits;
}

/// What keeps the kernel from reading x where it lies, stored as height, width, batch, channels.
Blocker discontinuous_blocker(const Case& request, const Problem& problem, const std::optional<DmaLimits>& limits) {
  const Soc soc = request.platform.soc;
  if (soc != Soc::kAscend950) return blocked("soc", "the soc is {}, and must be Ascend950", soc);
  if (is_matmul(problem, soc)) return {.code = "matmul"};
  const int64_t pixel = problem.batch * problem.in_channels;
  const int64_t row = pixel * problem.width.input;
  if (strides_of(request, kX) != Integers{problem.in_channels, 1, row, pixel}) {
    return blocked("strides", "the strides of x are not [{}, 1, {}, {}]", problem.in_channels, row, pixel);
  }
  if (const auto& x = request.inputs[kX]; x && x->offset.value_or(0) != 0) {
    return blocked("offset", "the offset of x is {}, and must be 0", x->offset.value_or(0));
  }
  if (problem.groups > 1) return blocked("groups", "groups is {}, and must be 1", problem.groups);
  if (pixel > 65535) {
    return blocked("batch_channels", "the batch times the channels is {}, which is above 65535", pixel);
  }
  if (problem.exceeds_load3d_limits()) return beyond_window_loader();
  if (limits && !limits->cause.empty()) {
    return blocked("dma_limits", "the DMA limit '{}' is exceeded: the least tile takes {} bytes, L1 has {} and UB {}",
                   limits->cause, limits->total(), request.platform.l1_size, request.platform.ub_size);
  }
  return {};
}

std::variant<Routing, Message> route_forward(const Case& request, const Problem& problem) {
  const Soc soc = request.platform.soc;
  const bool is_950 = soc == Soc::kAscend950;
  const auto limits = is_950 ? std::optional(dma_limits(problem, request.platform)) : std::nullopt;
  const Blocker view_blocker = discontinuous_blocker(request, problem, limits);
  const auto take = [&](Path path, std::string_view kernel, const Blocker& blocker) {
    return Routing{.path = path,
                   .kernel = kernel,
                   .split_w_blocker = blocker,
                   .discontinuous_blocker = view_blocker,
                   .least_tiles = least_tiles(problem),
                   .dma_limits = limits};
  };
  if (is_matmul(problem, soc)) return take(Path::kMatmul, "", {.code = "matmul"});
  if (!is_950 && is_whitelisted(problem)) {
    if (soc == Soc::kAscend310B) {
      return Message("the shape is on CANN's whitelist for Conv3DV2, and {} lacks that kernel", soc);
    }
    return take(Path::kWhitelist, "Conv3DV2", {});
  }
  if (has_small_channels(problem, soc)) {
    if (is_950) {
      return Message("CANN crashes on {}: its small-channel test takes this shape, and then lacks the types", soc);
    }
    if (small_channels_fit(problem)) return take(Path::kC04, "Conv2D", {.code = "c04"});
  }
  const Blocker blocker = split_w_blocker(problem, soc);
  if (blocker.code.empty()) return take(Path::kSplitW, "Conv3DV2", blocker);
  return take(view_blocker.code.empty() ? Path::kDiscontinuous : Path::kDirect, is_950 ? "Conv2DV2" : "Conv2D",
              blocker);
}

/// CANN names this one layer.
bool is_the_3d_layer(const Problem& problem) {
  const auto is_plain = [](const Axis& axis) { return axis.pad_before == 1 && axis.stride == 1 && axis.dilation == 1; };
  return problem.x_dtype == Dtype::kFloat32 && problem.x_shape() == Shape{4, 320, 80, 80} &&
         problem.weight_shape() == Shape{320, 320, 3, 3} && !problem.bias && problem.groups == 1 &&
         !problem.has_four_pads && is_plain(problem.height) && is_plain(problem.width);
}

bool is_one_long_row(const Problem& problem) {
  const Axis& height = problem.height;
  return problem.batch == 1 && height.input == 1 && height.taps == 1 && height.stride == 1 && height.dilation == 1 &&
         height.pad_before == 0 && problem.in_channels <= 768 && problem.width.output > 4096;
}

std::variant<Routing, Message> route_transposed(const Problem& problem, Soc soc) {
  const auto take = [](Path path, std::string_view kernel) {
    return Routing{.path = path,
                   .kernel = kernel,
                   .split_w_blocker = {.code = "transposed"},
                   .discontinuous_blocker = {.code = "transposed"}};
  };
  if (soc == Soc::kAscend950 || (cube::is_a2_or_a3(soc) && is_the_3d_layer(problem))) {
    return take(Path::kTransposed3d, "Conv3DTransposeV2");
  }
  if (is_one_long_row(problem)) {
    if (problem.has_four_pads) {
      return Message(
          "CANN crashes: it swaps H and W for an output {} wide, and handles only a padding of length 2 there",
          problem.width.output);
    }
    return take(Path::kTransposedSwapHw, "Conv2DTranspose");
  }
  if (problem.has_four_pads && (is_whitelisted(problem) || split_w_blocker(problem, soc).code.empty())) {
    return Message("with a padding of length 4, CANN sends x {} to the forward 3-D kernel, which cannot transpose",
                   problem.x_shape());
  }
  return take(Path::kTransposed, "Conv2DTranspose");
}

/// The problem that the split-W test sees if it takes [ph, pw] for top and bottom, and finds two equal pads beyond the
/// list.
Problem with_overread_pads(Problem problem) {
  problem.height.pad_after = problem.width.pad_before;
  problem.width.pad_before = problem.width.pad_after = 1;
  return problem;
}

}  // namespace

std::string_view to_text(Path path) {
  constexpr auto kNames =
      std::to_array<std::string_view>({"empty", "matmul", "whitelist", "c04", "split_w", "discontinuous", "direct",
                                       "transposed_3d", "transposed_swap_hw", "transposed"});
  return kNames[static_cast<size_t>(path)];
}

std::variant<Routing, Message> route(const Case& request, const Problem& problem) {
  if (problem.y_shape().elements() == 0) {
    return Routing{
        .path = Path::kEmpty, .split_w_blocker = {.code = "empty"}, .discontinuous_blocker = {.code = "empty"}};
  }
  return problem.transposed ? route_transposed(problem, request.platform.soc) : route_forward(request, problem);
}

void audit_route(const Routing& routing, const Problem& problem, const Platform& platform, Warnings& warnings) {
  const bool decided_by_l1 = routing.path == Path::kSplitW || routing.split_w_blocker.code == kFitsMMode ||
                             routing.split_w_blocker.code == kExceedsHwMode;
  if (decided_by_l1 && platform.l1_size != kAssumedL1) {
    warn(warnings, Hazard::kL1SizeIgnored, "the split-W test assumes {} bytes of L1, and the platform has {}",
         kAssumedL1, platform.l1_size);
  }
  if (routing.dma_limits && platform.ub_size < kUbSetAside) {
    warn(warnings, Hazard::kUbUnderflow, "the DMA limits take {} bytes from a UB of {}, which wraps and so passes",
         kUbSetAside, platform.ub_size);
  }
  if (routing.path == Path::kTransposed && !problem.has_four_pads &&
      split_w_blocker(with_overread_pads(problem), platform.soc).code.empty()) {
    warn(warnings, Hazard::kPaddingOverread,
         "the split-W test reads 4 items of a padding that has 2, and for an input {} wide, what lies beyond decides "
         "whether CANN refuses",
         problem.width.input);
  }
}

}  // namespace tilecalc::conv2d
