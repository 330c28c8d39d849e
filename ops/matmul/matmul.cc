#include "ops/matmul/matmul.h"

#include <array>
#include <utility>

#include "lib/base/numbers.h"
#include "lib/exec/launch.h"
#include "ops/cube/reference.h"
#include "ops/cube/tiling/rules.h"
#include "ops/matmul/problem.h"
#include "ops/operators.h"

namespace tilecalc::matmul {
namespace {

Attempt plan_for(const Problem& problem, const Platform& platform, int64_t cores, uint64_t key) {
  cube::search::Request request = cube::request_for(problem);
  request.cores = cores;
  if (const auto& batch = problem.batch) {
    const auto [rows, columns, depth] = problem.extents;
    request.batch.lay_out_plainly(batch->of_a, batch->of_b, rows, columns, depth);
    request.batch.count = problem.matrices();
  }
  Warnings warnings;
  const auto outcome = cube::tile(request, warnings);
  if (const auto* refusal = std::get_if<Refusal>(&outcome)) return *refusal;
  const auto& tiling = std::get<cube::CubeTiling>(outcome);
  return Plan{.key = key,
              .block_dim = tiling.usedCoreNum,
              .workspace_size = platform.system_workspace(),
              .data = tiling,
              .options = problem.operands.options,
              .search_warnings = std::move(warnings)};
}

Attempt attempt_single_core(const Problem& problem, const Platform& platform) {
  if (problem.multi_core) return decline("multi_core is true");
  return plan_for(problem, platform, 1, 0);
}

Attempt attempt_multi_core(const Problem& problem, const Platform& platform) {
  if (platform.cube_cores < 1) return reject("cube_cores is 0, and the product is divided among them");
  if (const int64_t side = std::max(problem.extents.rows, problem.extents.columns);
      align_up(side, cube::kFractalRows) > INT32_MAX) {
    return reject("CANN pads an extent of {} to whole fractals, which wraps in 32 bits", side);
  }
  return plan_for(problem, platform, platform.cube_cores, 1);
}

void audit(const Case& request, const Plan& plan, Warnings& warnings) {
  constexpr int64_t kLongestStride = 65535;
  const auto [rows, columns, depth] = problem_of(request).extents;
  const auto check_row = [&](std::string_view name, int64_t length) {
    if (length <= kLongestStride || !cube::is_a2_or_a3(request.platform.soc)) return;
    warn(warnings, Hazard::kStrideLimit,
         "a row of {} has {} elements, and the copy into L1 steps over {} at most: the kernel must enable "
         "intrinsicsCheck",
         name, length, kLongestStride);
  };
  if (!plan.options.a_is_nz) check_row("a", plan.options.transpose_a ? rows : depth);
  if (!plan.options.b_is_nz) check_row("b", plan.options.transpose_b ? depth : columns);
}

template <Grid (*kGridOf)(const cube::CubeTiling&)>
void rules(FieldCheck& check) {
  const auto tiling = check.plan().data.as<cube::CubeTiling>();
  check.locate(&tiling);
  if (!check.counts({}, {tiling.shareL1Size, tiling.shareL0CSize, tiling.shareUbSize})) return;
  cube::check_product(check, tiling);
  const Grid grid = kGridOf(tiling);
  if (grid.rows.extent() > tiling.M || grid.columns.extent() > tiling.N) {
    check.warn(Hazard::kOutOfBounds, "the core's share is {} x {}, and the output is {} x {}", tiling.singleCoreM,
               tiling.singleCoreN, tiling.M, tiling.N);
  }
}

template <uint64_t kKey, Launch::Kernel kKernel, Grid (*kGridOf)(const cube::CubeTiling&)>
constexpr StrategyCode kCode{
    .has_key = key_among<kKey>,
    .layout = layout_of<cube::CubeTiling>,
    .stages = stages,
    .kernel = kKernel,
    .outline = [](const Plan& plan) { return outline(plan, kGridOf(plan.data.as<cube::CubeTiling>())); },
    .rules = rules<kGridOf>,
    .audit = audit};

constexpr std::array kStrategies = {
    StrategyRow<Problem>{.strategy = {.name = "single_core",
                                      .summary = "one cube core multiplies base blocks, which pass through L1",
                                      .ignores_block_size = true},
                         .code = kCode<0, single_core_kernel, Grid::of_one_core>,
                         .attempt = attempt_single_core},
    StrategyRow<Problem>{.strategy = {.name = "multi_core",
                                      .summary = "each cube core does the same for a rectangle of the output",
                                      .ignores_block_size = true},
                         .code = kCode<1, multi_core_kernel, Grid::of_many_cores>,
                         .attempt = attempt_multi_core}};

Result tile(const Case& request) {
  if (const auto fault = fault_in(request)) return {.reason = *fault};
  const Problem problem = problem_of(request);
  const auto [rows, columns, depth] = problem.extents;
  const Shape shape = problem.batch ? Shape{problem.matrices(), rows, columns} : Shape{rows, columns};
  return choose_strategy(kStrategies, problem, request.platform,
                         {{.type = {.shape = shape, .dtype = problem.operands.output_dtype()}}});
}

void complete_shorthand(Case& request) {
  const auto& a = request.inputs[kA];
  auto& bias = request.inputs[kBias];
  if (a && a->dtype == Dtype::kInt8 && bias && !bias->dtype) bias->dtype = Dtype::kInt32;
}

ValueRange input_range(const Case& request, size_t /*input*/) {
  return request.input(kA).dtype == Dtype::kInt8 ? ValueRange{.low = INT8_MIN, .high = INT8_MAX} : cube::kOperandRange;
}

int64_t multiply_adds(const Case& request) {
  const Problem problem = problem_of(request);
  const auto [rows, columns, depth] = problem.extents;
  return saturating_product({problem.matrices(), rows, columns, depth});
}

}  // namespace

Stages stages(const Plan& plan) {
  return {{.name = "main", .buffers = cube::buffers_of(plan.data.as<cube::CubeTiling>(), cube::Operands::of(plan))}};
}

std::shared_ptr<const Operator> definition() {
  OperatorFacts facts{
      .name = "Matmul",
      .summary = "a matrix product on one cube core or on all, as CANN's matmul API tiles it",
      .example = "Matmul a=512x768:fp16 b=3072x768 transpose_b=true",
      .kind = CoreKind::kCube,
      .home_part = "Ascend910B1",
      .signature = {.inputs = {{.name = "a", .help = "[M, K] or [B, M, K]: float16, bfloat16, float32 or int8"},
                               {.name = "b", .help = "[K, N] or [B, K, N], of the type of a"},
                               {.name = "bias",
                                .help = "[N]: float32; float16 unless a is bfloat16; bfloat16 on Ascend950; int32 for "
                                        "int8",
                                .optional = true}},
                    .attributes = {{"transpose_a", false, "a is stored as [K, M]"},
                                   {"transpose_b", false, "b is stored as [N, K]"},
                                   {"multi_core", false, "all the cube cores share the product"}},
                    .outputs = {{.name = "c", .help = "[M, N] or [B, M, N], of the type of a; int32 for int8"}}},
      .hazards = {Hazard::kL1Overflow, Hazard::kBtOverflow, Hazard::kStrideLimit, Hazard::kIntegerWrap,
                  Hazard::kMissingCores, Hazard::kBlockSizeIgnored},
      .related_kernels = {"MatMul", "MatMulV2", "MatMulV3"},
  };
  const OperatorCode code{
      .tile = tile,
      .input_range = input_range,
      .reference = reference,
      .complete_shorthand = complete_shorthand,
      .multiply_adds = multiply_adds,
      .translate_call = translate_call,
      .usual_key = 0,
  };
  return make_built_in(std::move(facts), kStrategies, code);
}

}  // namespace tilecalc::matmul
