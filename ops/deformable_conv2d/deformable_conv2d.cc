#include <array>

#include "lib/base/numbers.h"
#include "ops/cube/reference.h"
#include "ops/deformable_conv2d/deformable_conv2d.h"
#include "ops/deformable_conv2d/tiling.h"
#include "ops/operators.h"

namespace tilecalc::deformable_conv2d {
namespace {

constexpr std::array kStrategies = {StrategyRow<Problem>{
    .strategy = {.name = "row_split",
                 .summary =
                     "vector cores sample an output row each, and cube cores multiply the samples by the weights",
                 .ignores_block_size = true,
                 .vector_cores_of_block = kVectorCoresOfBlock},
    .code = {.has_key = key_among<kKey>,
             .layout = layout_of<Tiling>,
             .stages = stages,
             .kernel = kernel,
             .outline = outline,
             .rules = rules,
             .audit = audit},
    .attempt = attempt}};

Result tile(const Case& request) {
  if (const auto fault = fault_in(request)) return {.reason = *fault};
  const Problem problem = problem_of(request);
  Result result = choose_strategy(kStrategies, problem, request.platform,
                                  {{.type = {.shape = problem.out_shape(), .dtype = problem.dtype}},
                                   {.type = {.shape = problem.deform_out_shape(), .dtype = problem.dtype}}});
  for (const size_t index : {kX, kWeight, kOffset}) {
    if (const Format format = request.input(index).format; format != Format::kNd && format != Format::kNhwc) {
      const Message sentence("{} has format {}, which this operator ignores: it reads {}",
                             request.op->signature.inputs[index].name, format, kLayouts.at(index));
      result.assumed.push_back(sentence);
    }
  }
  return result;
}

/// Shifts of up to two pixels reach over the edges and past the neighbouring taps.
ValueRange input_range(const Case& /*request*/, size_t input) {
  return input == kOffset ? ValueRange{.low = -2, .high = 2} : cube::kOperandRange;
}

int64_t multiply_adds(const Case& request) {
  const Problem problem = problem_of(request);
  return saturating_multiply(problem.out_shape().elements(), problem.taps() * problem.in_channels / problem.groups);
}

Signature signature() {
  return {
      .inputs = {{.name = "x", .help = "[n, inH, inW, inC]: float32, float16 or bfloat16, as all the tensors are"},
                 {.name = "weight", .help = "[outC, kH, kW, inC/groups]"},
                 {.name = "offset",
                  .help = "[n, outH, outW, 3*deformable_groups*kH*kW]: column shifts, row shifts, masks"},
                 {.name = "bias", .help = "[outC]", .optional = true}},
      .attributes = {{.name = "kernel_size", .default_value = Integers(), .help = "[kH, kW]", .required = true},
                     {.name = "stride", .default_value = Integers(), .help = "[1, 1, height, width]", .required = true},
                     {.name = "padding",
                      .default_value = Integers(),
                      .help = "[top, bottom, left, right]; each may be negative",
                      .required = true},
                     {"dilation", Integers{1, 1, 1, 1}, "[1, 1, height, width]"},
                     {"groups", int64_t{1}, "of the convolution"},
                     {"deformable_groups", int64_t{1}, "the groups of channels that have offsets of their own"},
                     {"modulated", true, "the kernel applies the mask whatever this says"}},
      .outputs = {{.name = "out", .help = "[n, outH, outC, outW]"},
                  {.name = "deform_out", .help = "the samples: [n, outH*kH, outW*kW, inC]"}}};
}

}  // namespace

std::shared_ptr<const Operator> definition() {
  OperatorFacts facts{
      .name = "DeformableConv2d",
      .summary = "modulated deformable convolution (DCNv2)",
      .example = "DeformableConv2d x=2x50x84x128:fp16 weight=128x3x3x128 padding=1",
      .kind = CoreKind::kCube,
      .home_part = "Ascend910B1",
      .signature = signature(),
      .hazards = {Hazard::kUbOverflow, Hazard::kL1Overflow, Hazard::kL0Overflow, Hazard::kOutOfBounds,
                  Hazard::kUnwrittenOutput, Hazard::kWrongResult, Hazard::kMissingCores, Hazard::kIntegerWrap,
                  Hazard::kBlockSizeIgnored},
  };
  const OperatorCode code{
      .tile = tile,
      .input_range = input_range,
      .reference = reference,
      .complete_shorthand = complete_shorthand,
      .multiply_adds = multiply_adds,
      .translate_call = translate_call,
  };
  return make_built_in(std::move(facts), kStrategies, code);
}

}  // namespace tilecalc::deformable_conv2d
