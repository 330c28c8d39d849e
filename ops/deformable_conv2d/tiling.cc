#include "ops/deformable_conv2d/tiling.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "lib/base/numbers.h"
#include "ops/cube/tiling/rules.h"

namespace tilecalc::deformable_conv2d {
namespace {

constexpr KernelOptions kProductOptions{.transpose_b = true};

/// CANN tiles the product without a platform, and so always for these.
constexpr cube::Memories kAssumedMemories{
    .soc = Soc::kAscend910B, .l1 = 524032, .l0a = 65536, .l0b = 65536, .l0c = 131072};

struct SlideSize {
  int64_t columns;
  int64_t groups;
};

SlideSize slide_of(const Problem& problem) {
  const int64_t points = saturating_multiply(problem.deformable_groups, problem.taps());
  if (points > kMostPoints) return {.columns = 1, .groups = kMostPoints / problem.taps()};
  // Each column's offsets are padded to a block.
  const int64_t most_columns = kMostPoints / align_up(points, elements_of_block(problem.dtype));
  const int64_t columns = problem.width.output();
  return {.columns = ceil_div(columns, ceil_div(columns, most_columns)), .groups = problem.deformable_groups};
}

/// The bytes of all the samples at `bytes` each, by a `multiply` that either wraps or saturates.
int64_t sample_bytes(const Problem& problem, int64_t bytes, int64_t (*multiply)(int64_t, int64_t)) {
  for (const int64_t extent :
       {problem.batch, problem.height.output(), problem.width.output(), problem.taps(), problem.in_channels}) {
    bytes = multiply(bytes, extent);
  }
  return bytes;
}

void audit_groups(const Problem& problem, Warnings& warnings) {
  if (problem.in_channels % problem.groups != 0) {
    warn(warnings, Hazard::kOutOfBounds, "groups {} does not divide inC {}, so the product reads outside its operands",
         problem.groups, problem.in_channels);
  }
  if (const int64_t left = problem.out_channels % problem.groups; left != 0) {
    warn(warnings, Hazard::kUnwrittenOutput,
         "groups {} does not divide outC {}, so the channels of out from {} on are never written", problem.groups,
         problem.out_channels, problem.out_channels - left);
  }
  if (const int64_t left = problem.in_channels % problem.deformable_groups; left != 0) {
    warn(warnings, Hazard::kUnwrittenOutput,
         "deformable_groups {} does not divide inC {}, so the channels from {} on are never sampled, yet the product "
         "reads them",
         problem.deformable_groups, problem.in_channels, problem.in_channels - left);
  }
}

void audit_axis(std::string_view name, const Axis& axis, Warnings& warnings) {
  constexpr double kLargestExact = 0x1p24;
  if (const int64_t travel = axis.travel().value_or(0); travel < 0) {
    warn(warnings, Hazard::kWrongResult, "the window exceeds the padded {} by {}, and yet there is an output", name,
         -travel);
  }
  const double first = -static_cast<double>(axis.pad_before);
  const double last = first + static_cast<double>((axis.output() - 1) * axis.stride) +
                      static_cast<double>((axis.taps - 1) * axis.dilation);
  if (const double farthest = std::abs(first) > std::abs(last) ? first : last; std::abs(farthest) > kLargestExact) {
    warn(warnings, Hazard::kWrongResult, "coordinates along the {} reach {:.0f}, and float32 is exact up to {:.0f}",
         name, farthest, kLargestExact);
  }
}

void audit_wraps(const Problem& problem, const Platform& platform, const cube::CubeTiling& product,
                 Warnings& warnings) {
  const auto check = [&](std::string_view name, int64_t meant, int64_t field) {
    if (meant != field) {
      warn(warnings, Hazard::kIntegerWrap, "{} is {} and wraps to {}, so most of out is never written", name, meant,
           field);
    }
  };
  check("M", problem.out_channels / problem.groups, product.M);
  check("N", problem.width.output(), product.N);
  // The size is unsigned, so it wraps where its half saturates.
  const int64_t half = sample_bytes(problem, element_size(problem.dtype) / 2, saturating_multiply);
  if (saturating_add(half, platform.system_workspace() / 2) == INT64_MAX) {
    warn(warnings, Hazard::kIntegerWrap, "the workspace holds samples of shape {}, and its size wraps at 2^64 bytes",
         problem.deform_out_shape());
  }
}

/// The product of one row and one group.
std::variant<cube::CubeTiling, Refusal> tile_product(const Problem& problem, Warnings& warnings) {
  constexpr int64_t kDeepest = 65535;
  const cube::Extents extents{.rows = static_cast<int32_t>(problem.out_channels / problem.groups),
                              .columns = static_cast<int32_t>(problem.width.output()),
                              .depth = saturating_multiply(problem.taps(), problem.in_channels) / problem.groups};
  if (extents.rows < 1 || extents.columns < 1) {
    return reject("M is outC/groups and N is outW; in 32 bits they are {} and {}, and each must be at least 1",
                  extents.rows, extents.columns);
  }
  if (extents.depth < 1 || extents.depth > kDeepest) {
    return reject("K, which is kH*kW*inC/groups, is {}, and must be from 1 to {}", extents.depth, kDeepest);
  }
  const cube::Operands operands{.dtype = problem.dtype, .options = kProductOptions};
  return cube::tile(cube::request_for({.extents = extents, .operands = operands, .memories = kAssumedMemories}),
                    warnings);
}

}  // namespace

int64_t packed_columns(const Tiling& tiling, Dtype dtype) {
  const int64_t taps = tiling.kH * tiling.kW;
  const int64_t block_elements = elements_of_block(dtype);
  const int64_t columns = std::min(kMostSamples / saturating_multiply(taps, tiling.inC), tiling.slideSizeW);
  const bool packs =
      tiling.deformableGroups == 1 && tiling.inC % block_elements == 0 && columns > 0 &&
      tiling.groups * align_up(columns * taps * (tiling.inC / tiling.groups), block_elements) <= kMostSamples;
  return packs ? columns : 0;
}

Attempt attempt(const Problem& problem, const Platform& platform) {
  Warnings warnings;
  const auto product = tile_product(problem, warnings);
  if (const auto* refusal = std::get_if<Refusal>(&product)) return *refusal;
  const Axis& height = problem.height;
  const Axis& width = problem.width;
  const int64_t rows = wrapping_multiply(problem.batch, height.output());
  const int64_t cores = kVectorCoresOfBlock * platform.cube_cores;
  const SlideSize slide = slide_of(problem);
  const auto samples = static_cast<uint64_t>(sample_bytes(problem, element_size(problem.dtype), wrapping_multiply));
  return Plan{.key = kKey,
              .block_dim = platform.cube_cores,
              .workspace_size = static_cast<int64_t>(samples + platform.system_workspace()),
              .kernel_workspace = sample_bytes(problem, element_size(problem.dtype), saturating_multiply),
              .data = Tiling{.n = problem.batch,
                             .inC = problem.in_channels,
                             .inH = height.input,
                             .inW = width.input,
                             .outC = problem.out_channels,
                             .outH = height.output(),
                             .outW = width.output(),
                             .kH = height.taps,
                             .kW = width.taps,
                             .padTop = height.pad_before,
                             .padLeft = width.pad_before,
                             .strideH = height.stride,
                             .strideW = width.stride,
                             .dilationH = height.dilation,
                             .dilationW = width.dilation,
                             .deformableGroups = problem.deformable_groups,
                             .groups = problem.groups,
                             .hasBias = static_cast<uint8_t>(problem.has_bias),
                             .slideSizeW = slide.columns,
                             .groupLen = slide.groups,
                             .singleVecNum = rows / cores,
                             .tailVecNum = rows % cores,
                             .mmTilingData = std::get<cube::CubeTiling>(product)},
              .options = kProductOptions,
              .search_warnings = std::move(warnings)};
}

void audit(const Case& request, const Plan& plan, Warnings& warnings) {
  const Problem problem = problem_of(request);
  audit_groups(problem, warnings);
  if (!problem.modulated) {
    warn(warnings, Hazard::kWrongResult, "modulated is false, and the kernel applies the mask all the same");
  }
  audit_axis("height", problem.height, warnings);
  audit_axis("width", problem.width, warnings);
  audit_wraps(problem, request.platform, plan.data.as<Tiling>().mmTilingData, warnings);
}

void rules(FieldCheck& check) {
  const Plan& plan = check.plan();
  const auto tiling = plan.data.as<Tiling>();
  const cube::CubeTiling& product = tiling.mmTilingData;
  check.locate(&tiling);
  // The sampler finds its pixels from these fields, inside tiles that are checked only as a whole.
  check.unchanged(&tiling.n, &tiling.groups, Hazard::kInvalidTiling);
  if (!check.counts({tiling.slideSizeW, tiling.groupLen},
                    {tiling.padTop, tiling.padLeft, product.shareL1Size, product.shareL0CSize, product.shareUbSize})) {
    return;
  }
  check.unchanged(&tiling.hasBias, &tiling.hasBias);
  cube::check_product(check, product);
  check.equals(product.singleCoreM, product.M);
  check.equals(product.singleCoreN, product.N);
  const int64_t rows = saturating_add(saturating_multiply(tiling.singleVecNum, plan.cores()), tiling.tailVecNum);
  const int64_t most_rows = saturating_add(rows, plan.cores());
  check.fits({most_rows, tiling.inH, tiling.inW, tiling.inC});
  check.fits({most_rows, tiling.outW, tiling.kH, tiling.kW, std::max(tiling.inC, tiling.deformableGroups)});
  check.fits({most_rows, tiling.outW, tiling.outC});
  check.fits({tiling.outC, tiling.kH, tiling.kW, tiling.inC});
  if (!check.is_valid()) return;
  if (rows > saturating_multiply(tiling.n, tiling.outH)) {
    check.warn(Hazard::kOutOfBounds, "the cores take {} rows, and out has {} x {}", rows, tiling.n, tiling.outH);
  }
  const int64_t block_elements = elements_of_block(plan.dtype);
  const int64_t points =
      std::min(tiling.slideSizeW, tiling.outW) *
      align_up(std::min(tiling.groupLen, tiling.deformableGroups) * tiling.kH * tiling.kW, block_elements);
  if (points > kMostPoints && packed_columns(tiling, plan.dtype) == 0) {
    check.warn(Hazard::kUbOverflow, "a slide has {} points, and the buffers hold {}", points, kMostPoints);
  }
  check.workspace(plan.unedited->kernel_workspace);
}

Stages stages(const Plan& plan) {
  constexpr int64_t kOfPoints = kMostPoints * kFloatBytes;  // an int32 is as large
  constexpr int64_t kOfSamples = kMostSamples * kFloatBytes;
  Stage stage{.name = "main",
              .buffers = {{"grid", kOfPoints, 2},
                          {"offsets", kOfPoints, kOffsetPlanes},
                          {"floors", kOfPoints, 2},
                          {"ceilings", kOfPoints, 2},
                          {"corner weights", kOfPoints, 4},
                          {"corner indices", kOfPoints, 4},
                          {"inside flags", kMostPoints / 8, 8},
                          {"corner pixels", kOfSamples, 8},
                          {"samples", kOfSamples},
                          {"gather table", kOfSamples},
                          {"grouped samples", kMostSamples * element_size(plan.dtype)}}};
  std::ranges::copy(cube::buffers_of(plan.data.as<Tiling>().mmTilingData, cube::Operands::of(plan)),
                    std::back_inserter(stage.buffers));
  return {stage};
}

}  // namespace tilecalc::deformable_conv2d
