#include <array>

#include "ops/conv2d/route/route.h"

namespace tilecalc::conv2d {
namespace {

json::Value text_or_null(std::string_view text) { return text.empty() ? json::Value() : json::Value(text); }

/// The case as a volume of depth 1.
json::Value view_in_3d(const Problem& problem) {
  const Axis& height = problem.height;
  const Axis& width = problem.width;
  const auto deepened = [](const Shape& shape) { return json::Array{shape[0], shape[1], 1, shape[2], shape[3]}; };
  json::Value view;
  view.add("x", deepened(problem.x_shape()));
  view.add("weight", deepened(problem.weight_shape()));
  view.add("y", deepened(problem.y_shape()));
  view.add("stride", json::Array{1, height.stride, width.stride});
  view.add("padding", problem.transposed
                          ? json::Array{0, 0, height.pad_before, height.pad_after, width.pad_before, width.pad_after}
                          : json::Array{0, height.pad_before, width.pad_before});
  view.add("dilation", json::Array{1, height.dilation, width.dilation});
  if (problem.transposed) view.add("output_padding", json::Array{0, height.output_padding, width.output_padding});
  return view;
}

json::Value view_in_2d(const Problem& problem) {
  const auto pair = [&](int64_t Axis::* figure) { return json::Array{problem.height.*figure, problem.width.*figure}; };
  json::Value view;
  view.add("x", json::array_of(problem.x_shape()));
  view.add("weight", json::array_of(problem.weight_shape()));
  view.add("y", json::array_of(problem.y_shape()));
  view.add("stride", pair(&Axis::stride));
  view.add("padding", pair(&Axis::pad_before));
  view.add("dilation", pair(&Axis::dilation));
  view.add("output_padding", pair(&Axis::output_padding));
  return view;
}

json::Value view_json(const Routing& routing, const Problem& problem) {
  if (routing.splits_width() || routing.path == Path::kTransposed3d) return view_in_3d(problem);
  return routing.path == Path::kTransposedSwapHw ? view_in_2d(problem.with_axes_swapped()) : json::Value();
}

json::Value dma_l1_json(const DmaLimits& limits) {
  json::Value object;
  object.add("input", limits.input);
  object.add("weight", limits.weight);
  object.add("bias", limits.bias);
  object.add("total", limits.total());
  return object;
}

std::string_view cause_of(Path path) {
  // In the order of the enum.
  constexpr auto kCauses = std::to_array<std::string_view>(
      {"y has no elements, so nothing is launched", "one window covers the whole image, so this is a matrix product",
       "CANN lists this very shape for its 3-D kernel", "at most four input channels are packed into four lanes",
       "whole input rows do not fit L1, so the 3-D kernel splits the width",
       "x is stored as H, W, N, C, and is read where it lies", "no special path applies",
       "the 3-D kernel takes this transposed case", "one long row is turned into a column",
       "no special path applies to this transposed case"});
  return kCauses.at(static_cast<size_t>(path));
}

}  // namespace

json::Value route_json(const Routing& routing, const Problem& problem) {
  const auto& tiles = routing.least_tiles;
  const auto& limits = routing.dma_limits;
  json::Value object;
  object.add("path", to_text(routing.path));
  object.add("kernel", text_or_null(routing.kernel));
  object.add("compute_dtype", to_text(problem.dtype));
  object.add("bias_dtype", text_or_null(problem.bias ? to_text(*problem.bias) : ""));
  object.add("split_w", routing.splits_width());
  object.add("split_w_blocker", text_or_null(routing.split_w_blocker.code));
  object.add("l1_m_mode", tiles ? tiles->m_mode : json::Value());
  object.add("l1_hw_mode", tiles ? tiles->hw_mode : json::Value());
  object.add("exceeds_dma_limits", limits ? !limits->cause.empty() : json::Value());
  object.add("dma_cause", text_or_null(limits ? limits->cause : ""));
  object.add("dma_l1", limits ? dma_l1_json(*limits) : json::Value());
  object.add("discontinuous", routing.path == Path::kDiscontinuous);
  object.add("discontinuous_blocker", text_or_null(routing.discontinuous_blocker.code));
  object.add("view", view_json(routing, problem));
  return object;
}

json::Value route_keys() {
  // The swapped view has all the keys of the other views.
  Problem problem{};
  problem.groups = 1;
  return route_json({.path = Path::kTransposedSwapHw, .dma_limits = DmaLimits{}}, problem);
}

std::vector<std::string> route_reasons(const Routing& routing) {
  const Path path = routing.path;
  std::vector<std::string> reasons = {std::string(cause_of(path))};
  if (path == Path::kSplitW) reasons.push_back(routing.split_w_blocker.reason.text());
  if (path == Path::kDiscontinuous || path == Path::kDirect) {
    reasons.push_back(fmt::format("not split_w: {}", routing.split_w_blocker.reason.text()));
  }
  if (path == Path::kDirect) {
    reasons.push_back(fmt::format("not discontinuous: {}", routing.discontinuous_blocker.reason.text()));
  }
  return reasons;
}

}  // namespace tilecalc::conv2d
