// A kernel is compiled with -fsanitize=thread, which makes it call these before each load and store through a pointer.
// They take the place of ThreadSanitizer, and pass the accesses to the device's memories on to the engine.

#include <cstdarg>
#include <cstdio>

#include "tilecalc/core.h"

extern "C" {
[[gnu::visibility("default")]] tilecalc::sim::Engine tilecalc_engine;
}

namespace tilecalc_kernel {
namespace {

// A core that keeps loading one of the kernel's own variables may be waiting for another core to change it.
constexpr uint32_t kMostRepeats = 4096;
uintptr_t last_address = 0;
uint32_t repeats = 0;

[[gnu::always_inline]] TILECALC_UNWATCHED inline void Watch(const void* pointer, uint64_t bytes, bool is_store) {
  const auto address = reinterpret_cast<uintptr_t>(pointer);
  if (address - tilecalc_engine.first_address >= tilecalc_engine.address_count) {
    repeats = address == last_address && !is_store ? repeats + 1 : 0;
    last_address = address;
    if (repeats == kMostRepeats) Issue(Query{Query::kNextTurn});
    repeats %= kMostRepeats;
    return;
  }
  Issue(ScalarAccess{is_store ? "a store" : "a load", address, 0, static_cast<int32_t>(bytes), is_store, nullptr});
}

}  // namespace

void PrintFormatted(const char* format, ...) {
  char text[1024];
  va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  Issue(Print{text});
}

}  // namespace tilecalc_kernel

#define TILECALC_HOOK extern "C" TILECALC_UNWATCHED void
#define TILECALC_HOOKS(kind, bytes)                                                                          \
  TILECALC_HOOK __tsan_##kind##read##bytes(void* pointer) { tilecalc_kernel::Watch(pointer, bytes, false); } \
  TILECALC_HOOK __tsan_##kind##write##bytes(void* pointer) { tilecalc_kernel::Watch(pointer, bytes, true); }

TILECALC_HOOKS(, 1)
TILECALC_HOOKS(, 2)
TILECALC_HOOKS(, 4)
TILECALC_HOOKS(, 8)
TILECALC_HOOKS(, 16)
TILECALC_HOOKS(unaligned_, 2)
TILECALC_HOOKS(unaligned_, 4)
TILECALC_HOOKS(unaligned_, 8)
TILECALC_HOOKS(unaligned_, 16)

TILECALC_HOOK __tsan_read_range(void* pointer, long bytes) { tilecalc_kernel::Watch(pointer, bytes, false); }
TILECALC_HOOK __tsan_write_range(void* pointer, long bytes) { tilecalc_kernel::Watch(pointer, bytes, true); }

// The compiler calls these too, and the engine has no use for them.
TILECALC_HOOK __tsan_init() {}
TILECALC_HOOK __tsan_func_entry(void* /*caller*/) {}
TILECALC_HOOK __tsan_func_exit(void* /*caller*/) {}
TILECALC_HOOK __tsan_vptr_update(void* /*place*/, void* /*table*/) {}
