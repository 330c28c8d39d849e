#include "lib/plugin/worker/kernel/sides.h"

#include <dlfcn.h>

namespace tilecalc::worker {

Sides::Sides(std::array<const char*, 2> paths, const sim::Engine& engine) {
  std::array<sim::Sites::Code, 2> code{};
  for (size_t side = 0; side < paths.size(); ++side) {
    if (*paths[side] == '\0') continue;
    libraries_[side] = dlopen(paths[side], RTLD_NOW | RTLD_LOCAL);
    if (libraries_[side] == nullptr) fail("cannot load the kernel: {}", printable(dlerror()));
    auto* own = static_cast<sim::Engine*>(symbol(side, "tilecalc_engine"));
    Dl_info facts{};
    if (own == nullptr || own->size != sizeof(sim::Engine) || dladdr(own, &facts) == 0) {
      fail("{} is no kernel of this tilecalc", printable(paths[side]));
    }
    *own = engine;
    // A library's data follows its code.
    code[side] = {.first = reinterpret_cast<uintptr_t>(facts.dli_fbase), .end = reinterpret_cast<uintptr_t>(own)};
    debug_infos_[side].emplace(paths[side], own);
  }
  sites_.emplace(code, [this, cube = code[1]](uintptr_t address) {
    const std::optional<DebugInfo>& info = debug_infos_[cube.first <= address && address < cube.end ? 1 : 0];
    return info ? info->line_at(address) : std::nullopt;
  });
}

void* Sides::symbol(size_t side, const char* name) const {
  return libraries_[side] != nullptr ? dlsym(libraries_[side], name) : nullptr;
}

}  // namespace tilecalc::worker
