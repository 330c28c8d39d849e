#include <array>

#include "ops/batch_norm_grad/batch_norm_grad.h"
#include "ops/batch_norm_grad/strategies/strategies.h"
#include "ops/operators.h"

namespace tilecalc::batch_norm_grad {
namespace {

const std::array kStrategies = {kRarSplitCoreR1, kRarSplitCoreR0, kInferChannelLast, kInfer,      kRarFullLoad,
                                kRaSplitR,       kRaFullLoad,     kRarRecompute,     kRaRecompute};

Result tile(const Case& request) {
  if (const auto fault = fault_in(request)) return {.reason = *fault};
  const Problem problem = problem_of(request);
  const TensorType sums{.shape = {problem.view.channels}};
  const Output empty{.type = {.shape = {0}}, .written = false};
  return choose_strategy(kStrategies, problem, request.platform,
                         {{.type = big_input(request, kDy), .written = problem.wanted[kDx]},
                          {.type = sums, .written = problem.wanted[kDgamma]},
                          {.type = sums, .written = problem.wanted[kDbeta]},
                          empty,
                          empty});
}

Signature signature() {
  return {.inputs = {{.name = "y_backprop", .help = "dy: float32, float16 or bfloat16, in NCHW, NHWC, NCDHW or NDHWC"},
                     {.name = "x", .help = "the forward pass's input, with the type, shape and format of dy"},
                     {.name = "scale", .help = "gamma: float32 [C]"},
                     {.name = "reserve_space_1", .help = "the mean: float32 [C]"},
                     {.name = "reserve_space_2", .help = "1/sigma in training, the variance in inference: float32 [C]"},
                     {.name = "reserve_space_3", .help = "float32, never read", .optional = true}},
          .attributes = {{"epsilon", 1e-4F, "inference: is added to the variance"},
                         {"data_format", Format::kNhwc, "the format of a y_backprop or x that gives none"},
                         {"is_training", true, "whether the mean and variance came from this batch"},
                         {"output_mask", std::vector{true, false, false},
                          "inference: which of dx, dgamma, dbeta to write"}},
          .outputs = {{.name = "x_backprop", .help = "dx: the type, shape and format of dy", .has_layout = true},
                      {.name = "scale_backprop", .help = "dgamma: float32 [C]"},
                      {.name = "offset_backprop", .help = "dbeta: float32 [C]"},
                      {.name = "reserve_space_4", .help = "float32, empty", .any_shape = true},
                      {.name = "reserve_space_5", .help = "float32, empty", .any_shape = true}}};
}

}  // namespace

std::shared_ptr<const Operator> definition() {
  OperatorFacts facts{
      .name = "BatchNormGrad",
      .summary = "the backward pass of batch normalisation",
      .example = "BatchNormGrad x=256,8,56,56:bf16:NCHW",
      .kind = CoreKind::kVector,
      .home_part = "Ascend950PR_9599",
      .signature = signature(),
      .hazards = {Hazard::kUbOverflow, Hazard::kOutOfBounds, Hazard::kUnwrittenOutput, Hazard::kWrongResult,
                  Hazard::kIntegerWrap, Hazard::kBlockSizeIgnored},
  };
  const OperatorCode code{
      .tile = tile,
      .input_range = [](const Case& /*request*/, size_t input) { return input_range(input); },
      .reference = reference,
      .complete_shorthand = complete_shorthand,
      .reference_bytes = reference_bytes,
      .translate_call = translate_call,
  };
  return make_built_in(std::move(facts), kStrategies, code);
}

}  // namespace tilecalc::batch_norm_grad
