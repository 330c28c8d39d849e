#include "ops/round/round.h"

#include <array>
#include <bit>
#include <limits>
#include <stdexcept>

#include "ops/elementwise/rules.h"
#include "ops/round/compute.h"

namespace tilecalc::round_op {
namespace {

using elementwise::CompactTiling;

/// The values are CANN's, and go into the key above one bit that is always set.
enum class Recipe : uint8_t {
  kIntCopy = 1,
  kNearest,
  kScaleUp,
  kScaleDown,
  kNanFill,
  kIntFill,
  kIntEven,
  kIntOdd,
  kIntNine,
};

uint64_t key_of(Recipe recipe) { return 1 + (2 * static_cast<uint64_t>(recipe)); }
bool has_key(uint64_t key) {
  return key % 2 == 1 && key >= key_of(Recipe::kIntCopy) && key <= key_of(Recipe::kIntNine);
}
Recipe recipe_in(const Plan& plan) { return static_cast<Recipe>(plan.key / 2); }

constexpr int64_t kMostFloat32Decimals = std::numeric_limits<float>::max_exponent10;
constexpr int64_t kMostFloat64Decimals = std::numeric_limits<double>::max_exponent10;
constexpr int64_t kMostInt32Decimals = std::numeric_limits<int32_t>::digits10;

Recipe choose_recipe(const Problem& problem) {
  const int64_t decimals = problem.decimals;
  if (problem.dtype == Dtype::kInt32) {
    if (decimals >= 0) return Recipe::kIntCopy;
    if (decimals < -kMostInt32Decimals) return Recipe::kIntFill;
    if (decimals == -kMostInt32Decimals) return Recipe::kIntNine;
    return decimals % 2 == 0 ? Recipe::kIntEven : Recipe::kIntOdd;
  }
  if (decimals == 0 || decimals == INT64_MIN) return Recipe::kNearest;
  if (decimals < -kMostFloat32Decimals || decimals > kMostFloat32Decimals) return Recipe::kNanFill;
  return decimals > 0 ? Recipe::kScaleUp : Recipe::kScaleDown;
}

elementwise::Graph graph_of(Recipe recipe, Dtype dtype) {
  const int64_t size = element_size(dtype);
  // widest, narrowest; input, output and scratch slots
  switch (recipe) {
    case Recipe::kNearest: return {size, size, 1, 1, 0};
    case Recipe::kScaleUp:
    case Recipe::kScaleDown: return {4, size, 1, 1, 3};
    case Recipe::kNanFill: return {4, size, 0, 1, size == 2 ? 2 : 1};
    case Recipe::kIntCopy: return {4, 4, 1, 0, 0};
    case Recipe::kIntFill: return {4, 4, 0, 1, 0};
    case Recipe::kIntEven: return {4, 1, 1, 1, 3};
    case Recipe::kIntOdd: return {4, 1, 1, 1, 4};
    case Recipe::kIntNine: return {4, 1, 1, 1, 6};
  }
  throw std::logic_error("the key names no graph of Round");
}

/// Without the casts. An integer is divided by its unit, and then takes a few steps to round to even.
VectorWork work_of(Recipe recipe) {
  switch (recipe) {
    case Recipe::kIntCopy: return {};
    case Recipe::kScaleUp:
    case Recipe::kScaleDown: return {.simple = 2, .slow = 1};
    case Recipe::kIntEven:
    case Recipe::kIntOdd:
    case Recipe::kIntNine: return {.simple = 10, .slow = 1};
    default: return {.simple = 1};
  }
}

/// `scalarData` as words: a float32 scale, or an int32 unit and limit.
using Scalars = std::array<int32_t, 4>;

Scalars scalars_of(Recipe recipe, int64_t decimals) {
  // From one place on. For odd places, the largest magnitude whose rounding fits; for even, the rounding of -2^31.
  constexpr std::array<int32_t, 8> kLimits = {2147483645, -2147483600, 2147483499, -2147480000,
                                              2147450000, -2147000000, 2145000000, -2100000000};
  switch (recipe) {
    case Recipe::kScaleUp:
    case Recipe::kScaleDown: return {std::bit_cast<int32_t>(static_cast<float>(power_of_ten(std::abs(decimals))))};
    case Recipe::kIntEven:
    case Recipe::kIntOdd: return {static_cast<int32_t>(power_of_ten(-decimals)), kLimits.at(-decimals - 1)};
    case Recipe::kIntFill: return {decimals < -kMostFloat64Decimals ? INT32_MIN : 0};
    default: return {};
  }
}

Attempt attempt(const Problem& problem, const Platform& platform) {
  const Recipe recipe = choose_recipe(problem);
  const auto outcome = elementwise::tile(problem.elements, graph_of(recipe, problem.dtype), platform);
  if (const auto* refusal = std::get_if<Refusal>(&outcome)) return *refusal;
  const auto& full = std::get<elementwise::FullTiling>(outcome);
  return Plan{.key = key_of(recipe),
              .block_dim = full.blockNum,
              .data = CompactTiling{
                  .dim0 = full.dim0,
                  .coreNum = full.coreNum,
                  .ubFormer = full.ubFormer,
                  .scalarData = std::bit_cast<std::array<uint8_t, 16>>(scalars_of(recipe, problem.decimals))}};
}

void audit(const Case& request, const Plan& plan, Warnings& warnings) {
  const Problem problem = problem_of(request);
  const Recipe recipe = recipe_in(plan);
  if (plan.unedited && recipe != choose_recipe(problem)) {
    warn(warnings, Hazard::kWrongResult, "the key is {}, and decimals {} needs the graph of key {}", plan.key,
         problem.decimals, key_of(choose_recipe(problem)));
  } else if (recipe == Recipe::kNanFill) {
    warn(warnings, Hazard::kWrongResult, "decimals {} is beyond {} places either way, so every element becomes NaN",
         problem.decimals, kMostFloat32Decimals);
  } else if (recipe == Recipe::kIntFill && problem.decimals < -kMostFloat64Decimals) {
    warn(warnings, Hazard::kWrongResult, "decimals {} is below {}, so every element becomes {} where 0 is right",
         problem.decimals, -kMostFloat64Decimals, INT32_MIN);
  } else if (recipe == Recipe::kNearest && problem.decimals != 0) {
    warn(warnings, Hazard::kIntegerWrap, "the magnitude of decimals {} overflows int64, and CANN takes it for 0",
         problem.decimals);
  }
}

Stages stages(const Plan& plan) {
  return elementwise::stages(graph_of(recipe_in(plan), plan.dtype), plan.data.as<CompactTiling>().ubFormer);
}

std::vector<TemplateArgument> template_arguments(uint64_t key) {
  const auto code = static_cast<int64_t>(key / 2);
  const Names graphs = {"",         "int_copy", "nearest",  "scale_up", "scale_down",
                        "nan_fill", "int_fill", "int_even", "int_odd",  "int_nine"};
  return {{"schMode", static_cast<int64_t>(key % 2)}, {"dType", code, name_at(graphs, code)}};
}

Outline outline(const Plan& plan) {
  const auto tiling = plan.data.as<CompactTiling>();
  return elementwise::outline(graph_of(recipe_in(plan), plan.dtype), work_of(recipe_in(plan)),
                              elementwise::divide(tiling.dim0, tiling.coreNum, tiling.ubFormer), plan);
}

void rules(FieldCheck& check) {
  const Plan& plan = check.plan();
  const auto tiling = plan.data.as<CompactTiling>();
  const Recipe recipe = recipe_in(plan);
  const bool is_for_integers = recipe == Recipe::kIntCopy || recipe >= Recipe::kIntFill;
  check.locate(&tiling);
  check.require(is_for_integers == is_integer(plan.dtype), "the key {} selects no graph for {}", plan.key, plan.dtype);
  if (!check.counts({tiling.dim0, tiling.coreNum, tiling.ubFormer})) return;
  check.whole_blocks({tiling.ubFormer}, element_size(plan.dtype));
  if (plan.key == plan.unedited->key) check.unchanged(&tiling.scalarData, &tiling.scalarData);
  const elementwise::FullTiling full = elementwise::divide(tiling.dim0, tiling.coreNum, tiling.ubFormer);
  elementwise::check_runs(check, [&](int64_t core) { return tile_run(full, core); }, /*moves_whole_blocks=*/false);
}

elementwise::TileFunction tile_function(Recipe recipe, const Scalars& scalars) {
  switch (recipe) {
    case Recipe::kNearest: return round_to_nearest();
    case Recipe::kScaleUp: return round_scaled_up(std::bit_cast<float>(scalars[0]));
    case Recipe::kScaleDown: return round_scaled_down(std::bit_cast<float>(scalars[0]));
    case Recipe::kNanFill: return elementwise::fill_with(std::numeric_limits<double>::quiet_NaN());
    case Recipe::kIntCopy: return copy_integers();
    case Recipe::kIntFill: return elementwise::fill_with(scalars[0]);
    case Recipe::kIntEven: return round_integers({.unit = scalars[0], .beyond = scalars[1]});
    case Recipe::kIntOdd: return round_integers({.unit = scalars[0], .largest = scalars[1]});
    case Recipe::kIntNine: return round_integers({.unit = 1'000'000'000, .beyond = -2'000'000'000});
  }
  throw std::logic_error("the key names no graph of Round");
}

void kernel(Launch& launch, const Plan& plan) {
  const auto tiling = plan.data.as<CompactTiling>();
  elementwise::map_tiles(launch, elementwise::runs_of(tiling),
                         tile_function(recipe_in(plan), std::bit_cast<Scalars>(tiling.scalarData)));
}

}  // namespace

constinit const StrategyRow<Problem> kElementwise{
    .strategy = {.name = "elementwise",
                 .summary = "Ascend950: the shared elementwise tiling, with a graph for the type and decimals",
                 .shipped_for = Soc::kAscend950,
                 .ignores_block_size = true},
    .code = {.has_key = has_key,
             .layout = layout_of<CompactTiling>,
             .stages = stages,
             .kernel = kernel,
             .outline = outline,
             .rules = rules,
             .template_arguments = template_arguments,
             .audit = audit},
    .attempt = attempt};

}  // namespace tilecalc::round_op
