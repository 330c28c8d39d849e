#include <array>

#include "lib/base/numbers.h"
#include "ops/conv2d/conv2d.h"
#include "ops/conv2d/plan.h"
#include "ops/cube/reference.h"
#include "ops/operators.h"

namespace tilecalc::conv2d {
namespace {

template <Mode kMode>
constexpr StrategyRow<Forward> row(std::string_view name, std::string_view summary) {
  return {
      .strategy = {.name = name, .summary = summary, .ignores_block_size = true},
      .code = {.has_key = [](uint64_t key) { return has_key(kMode, key); },
               .layout = layout_of<Tiling>,
               .stages = stages,
               .kernel = kernel,
               .outline = outline,
               .rules = rules,
               .template_arguments = template_arguments},
      .attempt = [](const Forward& problem, const Platform& platform) { return attempt(kMode, problem, platform); }};
}

constexpr std::array kStrategies = {
    row<Mode::kM>("m_mode", "a model: tiles run along the flattened output, and L1 holds whole input rows"),
    row<Mode::kHw>("hw_mode", "a model: tiles are rectangles, and L1 holds the window under each"),
    row<Mode::kDma>("dma_mode", "a model: each position's input is gathered through UB"),
};

void warn_of_no_plan(Result& result) {
  // `dma_mode` asks least, so if all three declined, its reason stands for all.
  const bool all_declined = result.declined.size() == kStrategies.size();
  result.warnings.push_back(
      {.hazard = Hazard::kNoModelPlan, .message = all_declined ? result.declined.back().reason : result.reason});
}

Result tile(const Case& request) {
  if (const auto fault = fault_in(request)) return {.reason = *fault};
  const Problem problem = problem_of(request);
  const auto outcome = route(request, problem);
  if (const auto* reason = std::get_if<Message>(&outcome)) return {.reason = *reason};
  const auto& routing = std::get<Routing>(outcome);

  Result result{.outputs = {{.type = {.shape = problem.y_shape(), .dtype = problem.dtype, .format = Format::kNchw}}}};
  if (routing.path != Path::kEmpty) {
    result = choose_strategy(kStrategies, forward_problem(request, problem, routing), request.platform, result.outputs);
    if (!result.plan) warn_of_no_plan(result);
  }
  result.route = {.path = to_text(routing.path),
                  .details = [routing, problem] { return route_json(routing, problem); },
                  .reasons = [routing] { return route_reasons(routing); }};
  result.is_model = true;
  audit_route(routing, problem, request.platform, result.warnings);
  return result;
}

/// One number stands for both axes.
void complete_shorthand(Case& request) {
  for (const size_t index : {kStride, kPadding, kDilation, kOutputPadding}) {
    auto& given = request.attributes[index];
    if (!given) continue;
    if (auto& list = std::get<Integers>(*given); list.size() == 1) list.push_back(list.front());
  }
}

int64_t multiply_adds(const Case& request) {
  const Problem problem = problem_of(request);
  const Shape weight = problem.weight_shape();
  return saturating_multiply((problem.transposed ? problem.x_shape() : problem.y_shape()).elements(),
                             weight[1] * problem.taps());
}

Signature signature() {
  return {
      .inputs =
          {{.name = "x",
            .help = "[N, C, H, W]: float16, bfloat16 or float32. Any input may be a view: add :strides=LIST, :offset=N",
            .may_be_view = true},
           {.name = "weight", .help = "[O, C/groups, kh, kw]; transposed, [C, O/groups, kh, kw]", .may_be_view = true},
           {.name = "bias", .help = "[O]", .optional = true, .may_be_view = true}},
      .attributes = {{"stride", Integers{1, 1}, "[height, width]"},
                     {"padding", Integers{0, 0}, "[height, width], or [top, bottom, left, right]"},
                     {"dilation", Integers{1, 1}, "[height, width]"},
                     {"groups", int64_t{1}, "each has channels of its own in x and in y"},
                     {"transposed", false, "the gradient of a convolution with respect to its input"},
                     {"output_padding", Integers{0, 0}, "transposed: more rows and columns at the end of y"}},
      .outputs = {{.name = "y", .help = "[N, O, Ho, Wo]: the type of x and weight, or float32 if they differ"}}};
}

}  // namespace

std::shared_ptr<const Operator> definition() {
  OperatorFacts facts{
      .name = "Conv2d",
      .summary = "2-D convolution: the route of aclnnConvolution, and a model of the tiling",
      .example = "Conv2d x=1x3x224x224:fp16 weight=64x3x7x7 stride=2 padding=3",
      .kind = CoreKind::kCube,
      .home_part = "Ascend910B1",
      .signature = signature(),
      .hazards = {Hazard::kL1SizeIgnored, Hazard::kUbUnderflow, Hazard::kPaddingOverread, Hazard::kNoModelPlan,
                  Hazard::kBlockSizeIgnored},
      .related_kernels = {"Conv2D", "Conv2DV2"},
  };
  const OperatorCode code{
      .tile = tile,
      .input_range = [](const Case& /*request*/, size_t /*input*/) { return cube::kOperandRange; },
      .reference = reference,
      .complete_shorthand = complete_shorthand,
      .multiply_adds = multiply_adds,
      .result_keys = []() -> json::Value { return json::Object{{"route", route_keys()}}; },
      .translate_call = translate_call,
  };
  return make_built_in(std::move(facts), kStrategies, code);
}

}  // namespace tilecalc::conv2d
