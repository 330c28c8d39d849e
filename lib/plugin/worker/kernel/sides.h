#pragma once

#include <array>
#include <optional>

#include "lib/plugin/worker/debug_info.h"
#include "lib/sim/core.h"
#include "lib/sim/interface/engine.h"

namespace tilecalc::worker {

/// A kernel's or a program's libraries: one for the vector cores and one for the cube cores.
class Sides {
 public:
  /// The path of a side that is not used is empty.
  Sides(std::array<const char*, 2> paths, const sim::Engine& engine);

  /// Returns what each side exports under this name, the vector cores' first, or null.
  template <class Function>
  std::array<Function*, 2> exported(const char* name) const {
    return {reinterpret_cast<Function*>(symbol(0, name)), reinterpret_cast<Function*>(symbol(1, name))};
  }

  sim::Sites& sites() { return *sites_; }  // NOLINT(bugprone-unchecked-optional-access): the constructor makes it

 private:
  void* symbol(size_t side, const char* name) const;

  std::array<void*, 2> libraries_{};
  std::array<std::optional<DebugInfo>, 2> debug_infos_;
  std::optional<sim::Sites> sites_;
};

/// Returns the one of two functions that is for this core, and refuses if there is none.
template <class Function>
Function* side_of(const sim::Core& core, const std::array<Function*, 2>& functions) {
  Function* function = functions[core.is_cube() ? 1 : 0];
  if (function != nullptr) return function;
  fail("the kernel's type has {} cores, which could not be told from its source", core.is_cube() ? "cube" : "vector");
}

}  // namespace tilecalc::worker
