#include <array>

#include "ops/operators.h"
#include "ops/power/power.h"

namespace tilecalc::power_op {
namespace {

template <Recipe kRecipe>
constexpr StrategyRow<Problem> row(std::string_view name, std::string_view summary) {
  return {
      .strategy = {.name = name, .summary = summary, .shipped_for = Soc::kAscend950, .ignores_block_size = true},
      .code = {.has_key = [](uint64_t key) { return has_key(kRecipe, key); },
               .layout = layout_of<PowerTiling>,
               .stages = stages,
               .kernel = kernel,
               .outline = outline,
               .rules = rules,
               .template_arguments = template_arguments,
               .audit = audit},
      .attempt = [](const Problem& problem, const Platform& platform) { return attempt(kRecipe, problem, platform); }};
}

constexpr std::array kStrategies = {
    row<Recipe::kAllZeros>("all_zeros", "scale times power, and shift, are near 0: y is 0"),
    row<Recipe::kBroadcastScalar>("broadcast_scalar", "scale times power is near 0: y is a constant"),
    row<Recipe::kLinear>("linear", "power is near 1"),
    row<Recipe::kSquare>("square", "power is near 2"),
    row<Recipe::kCube>("cube", "power is near 3"),
    row<Recipe::kGenericPowPos>("generic_pow_pos", "any other positive power, by logarithm and exponential"),
    row<Recipe::kGenericPowNeg>("generic_pow_neg", "any other power, in the same way"),
};

Result tile(const Case& request) {
  const TensorType x = request.input(0);
  if (!is_device_float(x.dtype)) return rejected("x is {}, and must be float16, bfloat16 or float32", x.dtype);
  if (const auto fault = elementwise::nothing_to_tile(x.shape, request.platform)) return {.reason = *fault};
  return choose_strategy(kStrategies, problem_of(request), request.platform, {{.type = x}});
}

}  // namespace

std::shared_ptr<const Operator> definition() {
  OperatorFacts facts{
      .name = "Power",
      .summary = "(scale * x + shift) ^ power, element by element",
      .example = "Power x=1000000:fp16 power=2",
      .kind = CoreKind::kVector,
      .home_part = "Ascend950PR_9599",
      .signature = {.inputs = {{.name = "x", .help = "float16, bfloat16 or float32, of any shape"}},
                    .attributes = {{"power", 1.0F, "the exponent"},
                                   {"scale", 1.0F, "multiplies x"},
                                   {"shift", 0.0F, "is added to the product"}},
                    .outputs = {{.name = "y", .help = "the type and shape of x"}}},
      .hazards = {Hazard::kWrongResult, Hazard::kNotShipped, Hazard::kBlockSizeIgnored},
      .needs_known_soc = false,
  };
  const OperatorCode code{
      .tile = tile,
      .input_range = [](const Case& request, size_t /*input*/) { return input_range(problem_of(request)); },
      .reference = [](const Case& request, std::span<const Tensor> inputs,
                      Threads& /*threads*/) { return reference(problem_of(request).attributes, inputs[0]); },
  };
  return make_built_in(std::move(facts), kStrategies, code);
}

}  // namespace tilecalc::power_op
