#include <array>

#include "ops/elementwise/tiling.h"
#include "ops/operators.h"
#include "ops/round/round.h"

namespace tilecalc::round_op {
namespace {

const std::array kStrategies = {kBigSmallCore, kElementwise};

Result tile(const Case& request) {
  const TensorType x = request.input(0);
  if (!is_device_float(x.dtype) && x.dtype != Dtype::kInt32) {
    return rejected("x is {}, and must be float16, bfloat16, float32 or int32", x.dtype);
  }
  if (const auto fault = elementwise::nothing_to_tile(x.shape, request.platform)) return {.reason = *fault};
  return choose_strategy(kStrategies, problem_of(request), request.platform, {{.type = x}});
}

}  // namespace

std::shared_ptr<const Operator> definition() {
  OperatorFacts facts{
      .name = "Round",
      .summary = "rounds to a number of decimal places, with ties to even",
      .example = "Round x=8x1024:fp16 decimals=2",
      .kind = CoreKind::kVector,
      .home_part = "Ascend910B1",
      .signature = {.inputs = {{.name = "x", .help = "float16, bfloat16, float32 or int32, of any shape"}},
                    .attributes = {{"decimals", int64_t{0}, "places after the point; -2 rounds to hundreds"}},
                    .outputs = {{.name = "y", .help = "the type and shape of x"}}},
      .hazards = {Hazard::kUbOverflow, Hazard::kTailOverrun, Hazard::kWrongResult, Hazard::kIntegerWrap,
                  Hazard::kNotShipped, Hazard::kBlockSizeIgnored},
      .needs_known_soc = false,
  };
  const OperatorCode code{
      .tile = tile,
      .input_range = [](const Case& request, size_t /*input*/) { return input_range(problem_of(request)); },
      .reference = [](const Case& request, std::span<const Tensor> inputs,
                      Threads& /*threads*/) { return reference(problem_of(request), inputs[0]); },
  };
  return make_built_in(std::move(facts), kStrategies, code);
}

}  // namespace tilecalc::round_op
