#include "ops/power/tiling.h"

#include <cmath>
#include <limits>
#include <stdexcept>

#include "lib/base/numbers.h"
#include "ops/elementwise/rules.h"

namespace tilecalc::power_op {
namespace {

constexpr float kAbsoluteTolerance = 1e-8F;
constexpr float kRelativeTolerance = 1e-5F;
constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
constexpr int64_t kWorkspace = 16 * kMiB;  // on every platform

// The key's bits, from the lowest: schMode (1, always 0), culType (4), dType (8).
constexpr uint64_t kRecipeUnit = 2;
constexpr uint64_t kDtypeUnit = 32;

uint64_t key_of(Recipe recipe, Dtype dtype) {
  uint64_t code = 3;
  if (dtype == Dtype::kFloat16) code = 1;
  if (dtype == Dtype::kBfloat16) code = 2;
  return (kRecipeUnit * static_cast<uint64_t>(recipe)) + (kDtypeUnit * code);
}

bool is_near(float value, float target) {
  return std::abs(value - target) <= kAbsoluteTolerance + (kRelativeTolerance * target);
}

/// The integers, and by CANN's tolerance the tiniest positive numbers too.
bool counts_as_whole(float value) { return std::isfinite(value) && value - std::floor(value) <= kAbsoluteTolerance; }

/// NaNs differ in sign and payload from host to host.
float with_one_nan(float value) { return std::isnan(value) ? kNan : value; }

bool is_constant(const Attributes& attributes) { return is_near(attributes.scale * attributes.power, 0); }

/// The value of a constant output; none where the kernel only clears it.
std::optional<float> constant_of(const Attributes& attributes) {
  const auto [power, scale, shift] = attributes;
  if (is_near(power, 0)) return 1;
  if (shift < 0 && !counts_as_whole(power)) return kNan;
  if (shift >= 0 && is_near(shift, 0)) {
    return power < 0 ? std::optional(std::numeric_limits<float>::infinity()) : std::nullopt;
  }
  // By way of float64, so that the last bit does not depend on the C library.
  return with_one_nan(static_cast<float>(std::pow(double{shift}, double{power})));
}

float negative_base_factor(float power) {
  if (!counts_as_whole(power)) return kNan;
  return std::abs(std::fmod(power, 2.0F)) == 1 ? -1 : 1;
}

bool is_small_power(Recipe recipe) { return Recipe::kLinear <= recipe && recipe <= Recipe::kCube; }
bool is_generic(Recipe recipe) { return recipe >= Recipe::kGenericPowPos; }

/// 1, 2 or 3.
float small_power(Recipe recipe) { return static_cast<float>(recipe) - static_cast<float>(Recipe::kLinear) + 1; }

std::optional<Refusal> unmet_condition(Recipe recipe, const Attributes& attributes) {
  const auto [power, scale, shift] = attributes;
  if (recipe <= Recipe::kBroadcastScalar && !is_constant(attributes)) {
    return decline("scale {} times power {} is not within {} of 0", scale, power, kAbsoluteTolerance);
  }
  if (recipe == Recipe::kAllZeros) {
    if (const auto constant = constant_of(attributes)) return decline("the output is the constant {}", *constant);
  }
  if (is_small_power(recipe) && !is_near(power, small_power(recipe))) {
    return decline("power {} is not near {}", power, small_power(recipe));
  }
  if (recipe == Recipe::kGenericPowPos && (power <= 0 || std::isnan(power))) {
    return decline("power {} is not positive", power);
  }
  return std::nullopt;
}

elementwise::Graph graph_of(Recipe recipe, Dtype dtype) {
  const int64_t size = element_size(dtype);
  const bool widens = size == 2;
  // widest, narrowest; input, output and scratch slots
  switch (recipe) {
    case Recipe::kAllZeros: return {size, size, 0, 1, 0};
    case Recipe::kBroadcastScalar: return {4, size, 0, 1, widens ? 1 : 0};
    case Recipe::kLinear: return {4, size, 1, 1, widens ? 2 : 0};
    case Recipe::kCube: return {4, size, 1, 1, widens ? 3 : 2};
    case Recipe::kSquare:
    case Recipe::kGenericPowPos:
    case Recipe::kGenericPowNeg: return {4, size, 1, 1, widens ? 2 : 1};
  }
  throw std::logic_error("the key names no strategy of Power");
}

/// Without the casts. A general power is a logarithm, a product and an exponential, and then selects the special cases.
VectorWork work_of(Recipe recipe) {
  switch (recipe) {
    case Recipe::kLinear: return {.simple = 2};
    case Recipe::kSquare: return {.simple = 3};
    case Recipe::kCube: return {.simple = 4};
    case Recipe::kGenericPowPos:
    case Recipe::kGenericPowNeg: return {.simple = 9, .slow = 2};
    default: return {.simple = 1};
  }
}

void audit_constant(const Attributes& attributes, Warnings& warnings) {
  const auto [power, scale, shift] = attributes;
  if (power == 0) return;
  if (is_near(power, 0)) {
    warn(warnings, Hazard::kWrongResult, "power {} counts as 0, so every element becomes 1", power);
  } else if (scale != 0) {
    warn(warnings, Hazard::kWrongResult, "scale {} times power {} counts as 0, so x is ignored however large it is",
         scale, power);
  } else if (shift > 0 && is_near(shift, 0)) {
    warn(warnings, Hazard::kWrongResult, "shift {} counts as 0, so every element becomes {}", shift,
         constant_of(attributes).value_or(0));
  }
}

}  // namespace

Problem problem_of(const Case& request) {
  const TensorType x = request.input(0);
  return {.dtype = x.dtype,
          .elements = x.shape.elements(),
          .attributes = {.power = request.attribute<float>(0),
                         .scale = request.attribute<float>(1),
                         .shift = request.attribute<float>(2)}};
}

bool has_key(Recipe recipe, uint64_t key) {
  return key == key_of(recipe, Dtype::kFloat16) || key == key_of(recipe, Dtype::kBfloat16) ||
         key == key_of(recipe, Dtype::kFloat32);
}

Recipe recipe_in(const Plan& plan) { return static_cast<Recipe>(plan.key % kDtypeUnit / kRecipeUnit); }

Attempt attempt(Recipe recipe, const Problem& problem, const Platform& platform) {
  const Attributes& attributes = problem.attributes;
  if (const auto refusal = unmet_condition(recipe, attributes)) return *refusal;
  const auto outcome = elementwise::tile(problem.elements, graph_of(recipe, problem.dtype), platform);
  if (const auto* refusal = std::get_if<Refusal>(&outcome)) return *refusal;

  const bool constant = is_constant(attributes);
  const PowerTiling tiling{.baseTiling = std::get<elementwise::FullTiling>(outcome),
                           .scale = constant ? constant_of(attributes).value_or(0) : with_one_nan(attributes.scale),
                           .shift = constant ? 0 : with_one_nan(attributes.shift),
                           .power = is_generic(recipe) ? with_one_nan(attributes.power) : 0,
                           .negScalar = is_generic(recipe) ? negative_base_factor(attributes.power) : 0};
  return Plan{.key = key_of(recipe, problem.dtype),
              .block_dim = tiling.baseTiling.blockNum,
              .workspace_size = kWorkspace,
              .data = tiling};
}

void audit(const Case& request, const Plan& plan, Warnings& warnings) {
  const Problem problem = problem_of(request);
  const auto [power, scale, shift] = problem.attributes;
  const Recipe recipe = recipe_in(plan);
  if (is_constant(problem.attributes)) {
    audit_constant(problem.attributes, warnings);
  } else if (is_small_power(recipe) && power != small_power(recipe)) {
    warn(warnings, Hazard::kWrongResult, "power {} counts as {}", power, small_power(recipe));
  } else if (counts_as_whole(power) && power != std::floor(power)) {
    warn(warnings, Hazard::kWrongResult, "power {} counts as whole, so a negative base gives a number and not NaN",
         power);
  } else if (power == 0) {
    warn(warnings, Hazard::kWrongResult,
         "power 0 with scale {} misses the constant case, and gives NaN where 1 is right", scale);
  }
}

Stages stages(const Plan& plan) {
  return elementwise::stages(graph_of(recipe_in(plan), plan.dtype), plan.data.as<PowerTiling>().baseTiling.ubFormer);
}

Outline outline(const Plan& plan) {
  return elementwise::outline(graph_of(recipe_in(plan), plan.dtype), work_of(recipe_in(plan)),
                              plan.data.as<PowerTiling>().baseTiling, plan);
}

void rules(FieldCheck& check) {
  const Plan& plan = check.plan();
  const auto tiling = plan.data.as<PowerTiling>();
  const elementwise::FullTiling& base = tiling.baseTiling;
  const Recipe recipe = recipe_in(plan);
  check.locate(&tiling);
  if (!check.counts({base.dim0, base.ubFormer, base.blockFormer, base.blockNum, base.ubLoopOfFormerBlock,
                     base.ubLoopOfTailBlock, base.ubTailOfFormerBlock, base.ubTailOfTailBlock},
                    {base.scheMode})) {
    return;
  }
  check.cores({base.blockNum});
  check.fits({base.blockNum, base.blockFormer});
  check.fits({std::max(base.ubLoopOfFormerBlock, base.ubLoopOfTailBlock), base.ubFormer});
  check.whole_blocks({base.ubFormer}, graph_of(recipe, plan.dtype).narrowest);
  if (plan.key != key_of(recipe, plan.dtype)) {
    check.warn(Hazard::kWrongResult, "the key {} selects the kernel of another type than {}", plan.key, plan.dtype);
  }
  if (recipe == recipe_in(*plan.unedited)) check.unchanged(&tiling.scale, &tiling.negScalar);
  elementwise::check_runs(check, [&](int64_t core) { return tile_run(base, core); }, /*moves_whole_blocks=*/false);
}

std::vector<TemplateArgument> template_arguments(uint64_t key) {
  const auto type = static_cast<int64_t>(key / kDtypeUnit);
  return {{"schMode", static_cast<int64_t>(key % kRecipeUnit)},
          {"culType", static_cast<int64_t>(key % kDtypeUnit / kRecipeUnit)},
          {"dType", type, name_at({"", "float16", "bfloat16", "float32"}, type)}};
}

}  // namespace tilecalc::power_op
