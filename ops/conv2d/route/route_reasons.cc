#include <array>

#include "ops/conv2d/route/route.h"

namespace tilecalc::conv2d {
namespace {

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

std::string split_w_reason(const Routing& routing, const LeastTiles& tiles) {
  const std::string_view blocker = routing.split_w_blocker;
  if (blocker == kFitsMMode) {
    return fmt::format(
        "not split_w: the least tile of whole rows takes {} bytes, within the {} that CANN assumes of L1", tiles.m_mode,
        kAssumedL1);
  }
  if (blocker == kExceedsHwMode) {
    return fmt::format("not split_w: even the least window takes {} bytes, above the {} that CANN assumes of L1",
                       tiles.hw_mode, kAssumedL1Offered);
  }
  if (!blocker.empty()) return fmt::format("not split_w: its test stops at '{}'", blocker);
  return fmt::format("the least tile takes {} bytes with whole rows and {} with a window, and CANN assumes {} of L1",
                     tiles.m_mode, tiles.hw_mode, kAssumedL1);
}

}  // namespace

std::vector<std::string> route_reasons(const Routing& routing) {
  std::vector<std::string> reasons = {std::string(cause_of(routing.path))};
  const bool tested_split =
      routing.path == Path::kSplitW || routing.path == Path::kDiscontinuous || routing.path == Path::kDirect;
  if (tested_split && routing.least_tiles) reasons.push_back(split_w_reason(routing, *routing.least_tiles));
  if (routing.path == Path::kDirect) {
    reasons.push_back(fmt::format("not discontinuous: its test stops at '{}'", routing.discontinuous_blocker));
  }
  if (const auto& limits = routing.dma_limits; limits && !limits->cause.empty()) {
    reasons.push_back(fmt::format("the DMA limits are exceeded for '{}'; the least tile takes {} bytes of L1",
                                  limits->cause, limits->total()));
  }
  return reasons;
}

}  // namespace tilecalc::conv2d
