#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "lib/base/json/value.h"
#include "lib/model/warning.h"
#include "ops/conv2d/problem.h"

// What CANN's aclnnConvolution front end does with a valid case.
namespace tilecalc::conv2d {

enum class Path : uint8_t {
  kEmpty,
  kMatmul,
  kWhitelist,
  kC04,
  kSplitW,
  kDiscontinuous,
  kDirect,
  kTransposed3d,
  kTransposedSwapHw,
  kTransposed
};

std::string_view to_text(Path path);

/// The bytes of L1 that the smallest tile takes: with whole rows of the input, or with only the window under the tile.
struct LeastTiles {
  int64_t m_mode;
  int64_t hw_mode;
};

/// Whether the smallest tile is beyond the cube unit's own loader, so that the input must be gathered by DMA.
struct DmaLimits {
  int64_t input;
  int64_t weight;
  int64_t bias;
  std::string_view cause{};  // empty if the limits hold

  int64_t total() const { return input + weight + bias; }
};

/// The first condition that keeps a case from a path.
struct Blocker {
  std::string_view code{};  // empty if there is none
  Message reason{};
};

struct Routing {
  Path path;
  std::string_view kernel{};
  Blocker split_w_blocker{};
  Blocker discontinuous_blocker{};
  std::optional<LeastTiles> least_tiles{};
  std::optional<DmaLimits> dma_limits{};

  bool splits_width() const { return path == Path::kSplitW || path == Path::kWhitelist; }
};

/// The route, or why CANN refuses or crashes on the way to it.
std::variant<Routing, Message> route(const Case& request, const Problem& problem);

void audit_route(const Routing& routing, const Problem& problem, const Platform& platform, Warnings& warnings);

/// Why the case takes its path, for a person.
std::vector<std::string> route_reasons(const Routing& routing);

/// The `route` object of a result.
json::Value route_json(const Routing& routing, const Problem& problem);

/// A `route` object that has every key, at every depth.
json::Value route_keys();

/// Whether the case is one of the bfloat16 layers that CANN sends to its 3-D kernel by their shapes.
bool is_whitelisted(const Problem& problem);

}  // namespace tilecalc::conv2d
