#ifndef TILECALC_KERNEL_PROGRAM_H_
#define TILECALC_KERNEL_PROGRAM_H_

// How a program with its own `main` launches a kernel. The builder has rewritten `f<<<blocks, ub, stream>>>(a, b)` as
// `Launcher("f", blocks, ub, stream).Of(a lambda that calls f)(a, b)`. The program is compiled once for each kind of
// core that it uses, and the engine finds a launch in the other copy by the name of its lambda's type.

#include <cstring>
#include <tuple>
#include <typeinfo>

#include "core.h"

// CANN's host headers then leave out their own `half`.
#define __ASCC_HOST__ 1

namespace tilecalc_kernel {

TILECALC_UNWATCHED inline int64_t AskDevice(const HostCall& call) { return tilecalc_engine.serve_host(&call); }

/// Stands for `__vector__`, `__cube__` and `__mix__`.
inline void DeclareMix(int32_t cubes, int32_t vectors) { Issue(TypeDeclaration{{cubes, vectors}, false}); }
inline void DeclareMix() {}

struct KnownLaunch {
  KnownLaunch(const char* own_id, LaunchBody own_body) : id(own_id), body(own_body), next(first) { first = this; }

  static inline const KnownLaunch* first = nullptr;

  const char* id;
  LaunchBody body;
  const KnownLaunch* next;
};

template <class Call, class... Arguments>
struct PackedLaunch {
  /// Each core gets its own copy of the arguments.
  static void Run(const void* packed) {
    PackedLaunch own = *static_cast<const PackedLaunch*>(packed);
    std::apply(own.call, own.arguments);
  }

  static inline const KnownLaunch known{typeid(PackedLaunch*).name(), Run};

  Call call;
  std::tuple<Arguments...> arguments;
};

class Launcher {
 public:
  /// Launches run at once and in order, so the stream does not matter.
  template <class... Others>
  Launcher(const char* name, Whole blocks, const Others&... /*others*/) : name_(name), blocks_(blocks) {}

  template <class Call>
  auto Of(Call call) const {
    return [call, name = name_, blocks = blocks_](auto... arguments) {
      using Packed = PackedLaunch<Call, decltype(arguments)...>;
      const Packed packed{call, {arguments...}};
      AskDevice({HostCall::kLaunch, name, nullptr, &packed, blocks, 0, Packed::known.id});
    };
  }

 private:
  const char* name_;
  int64_t blocks_;
};

}  // namespace tilecalc_kernel

extern "C" [[gnu::visibility("default"), gnu::used]] inline tilecalc::sim::LaunchBody tilecalc_find_launch(
    const char* id) {
  const tilecalc_kernel::KnownLaunch* known = tilecalc_kernel::KnownLaunch::first;
  while (known != nullptr && std::strcmp(known->id, id) != 0) known = known->next;
  return known != nullptr ? known->body : nullptr;
}

#define TILECALC_LAUNCH(kernel, ...)                                                      \
  ::tilecalc_kernel::Launcher(#kernel, __VA_ARGS__).Of([&](auto&... tilecalc_arguments) { \
    kernel(tilecalc_arguments...);                                                        \
  })

#define TILECALC_KEY_ARGUMENTS

#ifndef TILING_KEY_VAR
#define TILING_KEY_VAR \
  static_cast<uint64_t>(::tilecalc_kernel::Issue(::tilecalc_kernel::Query{::tilecalc_kernel::Query::kTilingKey}))
#endif

// CANN's form for a CPU build.

#define ICPU_RUN_KF(kernel, blocks, ...) TILECALC_LAUNCH(kernel, blocks)(__VA_ARGS__)
#define ICPU_SET_TILING_KEY(key) \
  ::tilecalc_kernel::AskDevice({::tilecalc_kernel::HostCall::kSetKey, "", nullptr, nullptr, static_cast<int64_t>(key)})

enum class KernelMode { MIX_MODE, AIC_MODE, AIV_MODE, MIX_AIC_1_1 };

namespace AscendC {

inline void* GmAlloc(size_t bytes) {
  return tk::ValueOf<void*>(
      tk::AskDevice({tk::HostCall::kAllocateShared, "GmAlloc", nullptr, nullptr, static_cast<int64_t>(bytes)}));
}

inline void GmFree(void* memory) { tk::AskDevice({tk::HostCall::kRelease, "GmFree", memory}); }

inline void SetKernelMode(KernelMode mode) {
  constexpr tk::CoreMix kMixes[] = {{1, 2}, {1, 0}, {0, 1}, {1, 1}};
  tk::AskDevice({tk::HostCall::kSetMix, "", nullptr, nullptr, 0, 0, nullptr, kMixes[static_cast<int>(mode)]});
}

}  // namespace AscendC

#endif
