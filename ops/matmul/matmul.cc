#include <array>
#include <utility>

#include "lib/base/numbers.h"
#include "lib/exec/launch.h"
#include "ops/cube/kernel/schedule.h"
#include "ops/cube/reference.h"
#include "ops/cube/tiling/traffic.h"
#include "ops/matmul/matmul.h"
#include "ops/matmul/problem.h"
#include "ops/operators.h"

namespace tilecalc::matmul {
namespace {

/// With the type where `choose_strategy` looks for it.
struct Problem : cube::Problem {
  Dtype dtype;

  Message summary() const {
    return Message("M {} x N {} x K {} in {}", extents.rows, extents.columns, extents.depth, dtype);
  }
};

Attempt attempt(const Problem& problem, const Platform& platform) {
  Warnings warnings;
  const auto outcome = cube::tile(problem, warnings);
  if (const auto* refusal = std::get_if<Refusal>(&outcome)) return *refusal;
  return Plan{.block_dim = 1,
              .workspace_size = platform.system_workspace(),
              .data = std::get<cube::CubeTiling>(outcome),
              .options = problem.operands.options,
              .search_warnings = std::move(warnings)};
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
  check_row("a", plan.options.transpose_a ? rows : depth);
  check_row("b", plan.options.transpose_b ? depth : columns);
}

Stages stages(const Plan& plan) {
  return {{.name = "main", .buffers = cube::buffers_of(plan.data.as<cube::CubeTiling>(), cube::Operands::of(plan))}};
}

void kernel(Launch& launch, const Plan& plan) {
  const auto tiling = plan.data.as<cube::CubeTiling>();
  const Stage& stage = launch.stage("main");
  const Global a = launch.input(kA);
  const Global b = launch.input(kB);
  const Global bias = launch.input(kBias);
  const Global c = launch.output(0);
  launch.run_in_portions(stage, [&](Core& core, Portion portion) {
    cube::Schedule schedule(core, tiling, cube::Operands::of(plan), stage);
    schedule.run({.a = {&a}, .b = {&b}, .c = {&c}, .bias = {&bias}}, portion.of(schedule.output_blocks()));
  });
}

Outline outline(const Plan& plan) {
  const auto tiling = plan.data.as<cube::CubeTiling>();
  const auto [a, b, bias] = cube::loads_of(tiling);
  Outline outline{.divisions = {Division::along(
                      "main", {{"M", tiling.singleCoreM, tiling.baseM}, {"N", tiling.singleCoreN, tiling.baseN}}, 0,
                      [=](int64_t /*core*/) { return Range{.size = tiling.singleCoreM}; })},
                  .traffic = {.inputs = {a, b, bias}, .outputs = {int64_t{tiling.singleCoreM} * tiling.singleCoreN}},
                  .remarks = cube::schedule_remarks(tiling)};
  if (const int64_t slots = stages(plan).front().bytes(Memory::kL1); tiling.shareL1Size < slots) {
    outline.remarks.push_back(
        fmt::format("shareL1Size says {} bytes, and the slots in L1 take {}", tiling.shareL1Size, slots));
  }
  if (tiling.depthB1 % (tiling.stepN * tiling.stepKb) != 0) {
    outline.remarks.push_back(
        fmt::format("the tiling is invalid for the MDL configuration: depthB1 {} is no multiple of stepN {} times "
                    "stepKb {}",
                    tiling.depthB1, tiling.stepN, tiling.stepKb));
  }
  return outline;
}

constexpr std::array kStrategies = {
    StrategyRow<Problem>{.strategy = {.name = "single_core",
                                      .summary = "one cube core multiplies base blocks, which pass through L1",
                                      .ignores_block_size = true},
                         .code = {.has_key = key_among<0>,
                                  .layout = layout_of<cube::CubeTiling>,
                                  .stages = stages,
                                  .kernel = kernel,
                                  .outline = outline,
                                  .audit = audit},
                         .attempt = attempt}};

Result tile(const Case& request) {
  if (const auto fault = fault_in(request)) return {.reason = *fault};
  const cube::Problem problem = problem_of(request);
  const Dtype dtype = problem.operands.dtype;
  return choose_strategy(kStrategies, Problem{problem, dtype}, request.platform,
                         {{.type = {.shape = {problem.extents.rows, problem.extents.columns}, .dtype = dtype}}});
}

int64_t multiply_adds(const Case& request) {
  const auto [rows, columns, depth] = problem_of(request).extents;
  return saturating_multiply(rows * columns, depth);
}

}  // namespace

std::shared_ptr<const Operator> definition() {
  OperatorFacts facts{
      .name = "Matmul",
      .summary = "a matrix product on one cube core, as MatmulApiTiling tiles it",
      .example = "Matmul a=512x768:fp16 b=3072x768 transpose_b=true",
      .kind = CoreKind::kCube,
      .home_part = "Ascend910B1",
      .signature = {.inputs = {{.name = "a", .help = "[M, K]: float16, bfloat16 or float32"},
                               {.name = "b", .help = "[K, N], of the type of a"},
                               {.name = "bias",
                                .help = "[N]: float32; float16 unless a is bfloat16; bfloat16 on Ascend950",
                                .optional = true}},
                    .attributes = {{"transpose_a", false, "a is stored as [K, M]"},
                                   {"transpose_b", false, "b is stored as [N, K]"}},
                    .outputs = {{.name = "c", .help = "[M, N], of the type of a"}}},
      .hazards = {Hazard::kL1Overflow, Hazard::kBtOverflow, Hazard::kStrideLimit, Hazard::kIntegerWrap,
                  Hazard::kMissingCores, Hazard::kBlockSizeIgnored},
      .related_kernels = {"MatMul", "MatMulV2", "MatMulV3"},
  };
  const OperatorCode code{
      .tile = tile,
      .input_range = [](const Case& /*request*/, size_t /*input*/) { return cube::kOperandRange; },
      .reference = reference,
      .multiply_adds = multiply_adds,
      .translate_call = translate_call,
  };
  return make_built_in(std::move(facts), kStrategies, code);
}

}  // namespace tilecalc::matmul
