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

}  // namespace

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
