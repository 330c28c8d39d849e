#include <array>
#include <stdexcept>

#include "lib/analysis/explain.h"
#include "lib/analysis/run/run.h"
#include "lib/base/json/write.h"
#include "lib/base/numbers.h"
#include "lib/formats/cases/case_reader.h"
#include "lib/formats/cases/case_writer.h"
#include "lib/formats/cases/shorthand.h"
#include "lib/formats/results/result_json.h"
#include "lib/tiling/tile.h"
#include "ops/operators.h"
#include "test/fuzz/choices.h"
#include "test/fuzz/targets.h"

namespace tilecalc::fuzz {
namespace {

std::string shorthand_of(Choices& choose) {
  const int64_t op = choose.below(6);
  const std::string_view type = choose.among("fp32 fp16 bf16 fp32 int32");
  std::array<int64_t, 7> extents{};
  for (int64_t& extent : extents) extent = choose.number();
  const auto [batch, channels, height, width, filters, window, groups] = extents;
  const auto flag = [&] { return choose.below(2); };
  const auto pair = [&](int64_t least) {
    const int64_t first = choose.number();
    return fmt::format("{},{}", std::max(first, least), std::max(choose.number(), least));
  };
  std::vector<std::string> arguments;
  if (op == 0) {
    arguments = {fmt::format("Round x={},{}:{}", batch, channels, type),
                 fmt::format("decimals={}{}", flag() == 0 ? "" : "-", height)};
  } else if (op == 1) {
    arguments = {
        fmt::format("Power x={},{}:{} power={}", batch, channels, type, choose.among("0 1 2 3 -1 0.5 2.5 inf nan")),
        fmt::format("scale={}", choose.among("1 0 -2")), fmt::format("shift={}", flag())};
  } else if (op == 2) {
    arguments = {fmt::format("BatchNormGrad x={},{},{},{}:{}:{}", batch, channels, height, width, type,
                             choose.among("NCHW NHWC")),
                 fmt::format("is_training={}", flag())};
  } else if (op == 3) {
    arguments = {
        flag() == 0 ? fmt::format("Matmul a={},{}:{}", height, channels, type)
                    : fmt::format("Matmul a={},{}:{} transpose_a=1", channels, height, type),
        flag() == 0 ? fmt::format("b={},{}", channels, width) : fmt::format("b={},{} transpose_b=1", width, channels),
        flag() == 0 ? "" : fmt::format("bias={}:fp32", width), fmt::format("multi_core={}", flag())};
  } else if (op == 4) {
    arguments = {fmt::format("DeformableConv2d x={},{},{},{}:{} weight={},{},{},{}", batch, height, width, channels,
                             type, filters, window, window, channels),
                 "stride=" + pair(1), "padding=" + pair(0), "dilation=" + pair(1)};
  } else {
    const int64_t parts = flag() == 0 ? 1 : std::max<int64_t>(groups, 1);
    arguments = {fmt::format("Conv2d x={},{},{},{}:{} weight={},{},{},{} groups={}", batch, channels, height, width,
                             type, filters, channels / parts, window, window, parts),
                 "stride=" + pair(1), "padding=" + pair(0), "dilation=" + pair(1),
                 fmt::format("transposed={}", choose.below(4) / 3)};
  }
  arguments.push_back(fmt::format(
      "platform={}", choose.among(op == 1 || op == 2 ? "950 950 950 910B" : "910B 950 310P 910B4 310B 910 A3")));
  return join(arguments, " ");
}

bool is_quick_to_run(const Case& request, const Result& result) {
  constexpr int64_t kMost = 1 << 14;
  const auto is_small = [](const Shape& shape) {
    return shape.elements() <= kMost && std::ranges::all_of(shape, [](int64_t extent) { return extent <= kMost; });
  };
  return result.plan && result.plan->cores() <= 256 && request.op->multiply_adds(request).value_or(0) <= 8 * kMost &&
         std::ranges::all_of(request.inputs,
                             [&](const auto& input) { return !input || (input->shape && is_small(*input->shape)); }) &&
         std::ranges::all_of(result.outputs, [&](const Output& output) { return is_small(output.type.shape); });
}

bool chooses_values(const Case& request) {
  const auto has_values = [](const auto& tensor) { return tensor && (tensor->has_values() || tensor->range); };
  return std::ranges::any_of(request.inputs, has_values) || std::ranges::any_of(request.outputs, has_values);
}

}  // namespace

void exercise(const Case& request, bool is_known_small) {
  const Result result = tile(request);
  json::to_line(result_json(request, result));
  json::to_line(explanation_json(result, explain(request, result, Timing::kTimeline)));
  case_to_shorthand(request);
  if (!is_known_small && !is_quick_to_run(request, result)) return;
  Threads threads(1);
  const RunReport report = run(request, result, {.max_memory = 256 * kMiB}, threads);
  json::to_line(result_json(request, result, &report));
  // The audit must foresee whatever the executor meets, but for some edits that only a run can follow.
  if (!result.is_edited() && !report.execution.problems.empty() && result.warnings.empty() &&
      !chooses_values(request)) {
    throw std::logic_error(fmt::format("{} has no warning, and its run meets: {}", json::to_line(case_json(request)),
                                       report.execution.problems.front().message));
  }
}

void take_tiling(std::string_view input) {
  Choices choose(input);
  const json::Value object = shorthand_to_json(split_arguments(shorthand_of(choose)), built_in_operators());
  CaseOverrides overrides;
  for (int64_t count = choose.below(4); count > 0; --count) {
    const PlatformFigure& figure = kPlatformFigures.at(choose.below(kPlatformFigures.size()));
    const int64_t value = figure.name == "block_size" ? 16 << choose.below(6) : choose.number(figure.is_size ? 31 : 16);
    overrides.figures.set(fmt::format("{}={}", figure.name, value));
  }
  exercise(CaseReader(built_in_operators(), overrides).read(json::Node(object), {}, CaseForm::kShorthand));
}

}  // namespace tilecalc::fuzz
