#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lib/base/range.h"
#include "lib/model/plan.h"

// An outline is a kernel's work in closed form, for `explain`. Like the kernel, it follows from the plan. Unlike the
// kernel, it visits no tile.
namespace tilecalc {

/// An axis of a tensor as a kernel sees it.
struct Dimension {
  std::string_view name;
  int64_t extent;
  int64_t tile;  // 0 in a tiling that is broken
};

/// A range along each dimension. Its tiles start at its corner.
using Box = std::vector<Range>;

/// How one pass of a kernel divides a tensor among the cores.
struct Division {
  using RangeOfCore = std::function<Range(int64_t core)>;

  std::string_view name;
  std::vector<Dimension> dimensions;
  std::function<std::vector<Box>(int64_t core)> share_of;

  /// Each core has a range of one dimension, and the whole of the others.
  static Division along(std::string_view name, const std::vector<Dimension>& dimensions, size_t shared,
                        const RangeOfCore& range_of);

  /// Each core has a run of the tiles, which are numbered with the last dimension fastest.
  static Division by_tiles(std::string_view name, const std::vector<Dimension>& dimensions,
                           const RangeOfCore& tiles_of);

  Box whole() const;

  /// These two counts stop at the largest int64.
  static int64_t elements_in(const Box& box);
  int64_t tiles_in(const Box& box) const;
};

/// The elements that pass between global memory and the cores. The lists follow the signature, and may end early.
struct Traffic {
  std::vector<int64_t> inputs{};
  std::vector<int64_t> outputs{};
  int64_t workspace_bytes = 0;
};

struct WorkspaceSection {
  std::string_view name;
  int64_t bytes;
};

struct Routine;

struct Outline {
  std::vector<Division> divisions{};  // one for each pass, in the order in which they run
  size_t principal = 0;               // the pass that writes the first output, if any does
  Traffic traffic{};
  std::vector<WorkspaceSection> workspace{};  // the kernel's own
  std::string_view rest_of_workspace = "unused";
  std::vector<std::string> remarks{};
  std::vector<TemplateArgument> key{};
  std::optional<std::vector<std::string>> log{};  // of the operator's code, if that has one
  std::shared_ptr<const Routine> routine{};       // what the cores do for each tile, which gives the time
  bool knows_traffic = true;
  bool has_system_workspace = true;  // at the start of any workspace that is not empty
};

}  // namespace tilecalc
