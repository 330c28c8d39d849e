// A kernel is compiled with -fsanitize=thread, which makes it call these before each load and store through a pointer.
// They take the place of ThreadSanitizer, and pass the accesses to the device's memories on to the engine.

#include <csignal>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <new>

#include "tilecalc/core.h"

extern "C" {
[[gnu::visibility("default")]] tilecalc::sim::Engine tilecalc_engine;
}

namespace tilecalc_kernel {
namespace {

[[gnu::always_inline]] TILECALC_UNWATCHED inline void Watch(const void* pointer, uint64_t bytes, bool is_store) {
  const auto address = reinterpret_cast<uintptr_t>(pointer);
  if (address - tilecalc_engine.first_address >= tilecalc_engine.address_count) return;
  Issue(ScalarAccess{is_store ? "a store" : "a load", address, 0, static_cast<int32_t>(bytes), is_store, nullptr});
}

/// A core that keeps loading volatile variables may be waiting for another core to change one.
[[gnu::always_inline]] TILECALC_UNWATCHED inline void WatchVolatile(const void* pointer, uint64_t bytes,
                                                                    bool is_store) {
  constexpr uint32_t kMostLoads = 4096;
  static uint32_t loads = 0;
  loads = is_store ? 0 : loads + 1;
  if (loads == kMostLoads) {
    loads = 0;
    Issue(Query{Query::kNextTurn});
  }
  Watch(pointer, bytes, is_store);
}

#if defined(__clang__) || __GNUC__ >= 11
#define TILECALC_WATCH_PLAIN Watch
#else
/// An older g++ does not tell which accesses are volatile, so any long run of them may be a wait.
[[gnu::always_inline]] TILECALC_UNWATCHED inline void WatchAny(const void* pointer, uint64_t bytes, bool is_store) {
  static uint16_t accesses = 0;
  if (++accesses == 0) Issue(Query{Query::kNextTurn});
  Watch(pointer, bytes, is_store);
}
#define TILECALC_WATCH_PLAIN WatchAny
#endif

// The library may have a C++ runtime of its own. An exception would leave the kernel's frames, and lose the line.
const std::new_handler kOldHandler = std::set_new_handler(std::abort);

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
#define TILECALC_HOOKS(kind, bytes, watch)                                                                   \
  TILECALC_HOOK __tsan_##kind##read##bytes(void* pointer) { tilecalc_kernel::watch(pointer, bytes, false); } \
  TILECALC_HOOK __tsan_##kind##write##bytes(void* pointer) { tilecalc_kernel::watch(pointer, bytes, true); }
#define TILECALC_HOOKS_OF_SIZE(bytes)                     \
  TILECALC_HOOKS(, bytes, TILECALC_WATCH_PLAIN)           \
  TILECALC_HOOKS(unaligned_, bytes, TILECALC_WATCH_PLAIN) \
  TILECALC_HOOKS(volatile_, bytes, WatchVolatile)         \
  TILECALC_HOOKS(unaligned_volatile_, bytes, WatchVolatile)

TILECALC_HOOKS_OF_SIZE(1)
TILECALC_HOOKS_OF_SIZE(2)
TILECALC_HOOKS_OF_SIZE(4)
TILECALC_HOOKS_OF_SIZE(8)
TILECALC_HOOKS_OF_SIZE(16)

TILECALC_HOOK __tsan_read_range(void* pointer, long bytes) { tilecalc_kernel::Watch(pointer, bytes, false); }
TILECALC_HOOK __tsan_write_range(void* pointer, long bytes) { tilecalc_kernel::Watch(pointer, bytes, true); }

#ifdef __clang__
// clang copies and clears a struct through these hooks. Before version 16 it calls the plain functions, so the hooks
// take their names within this library, and reach the C library by other names.
#if __clang_major__ >= 16
#define TILECALC_STANDS_FOR(name) __asm__("__tsan_" #name)
#else
#define TILECALC_STANDS_FOR(name) __asm__(#name) __attribute__((visibility("hidden")))
#endif
extern "C" {
void* __memmove_chk(void* target, const void* source, size_t bytes, size_t room);
void* __memset_chk(void* target, int value, size_t bytes, size_t room);
void* tilecalc_move(void* target, const void* source, size_t bytes) TILECALC_STANDS_FOR(memmove);
void* tilecalc_copy(void* target, const void* source, size_t bytes) TILECALC_STANDS_FOR(memcpy);
void* tilecalc_fill(void* target, int value, size_t bytes) TILECALC_STANDS_FOR(memset);

[[gnu::always_inline]] TILECALC_UNWATCHED inline void* MoveWatched(void* target, const void* source, size_t bytes) {
  if (bytes > 0) tilecalc_kernel::Watch(source, bytes, false);
  if (bytes > 0) tilecalc_kernel::Watch(target, bytes, true);
  auto* const volatile move = __memmove_chk;  // a direct call would be turned into one of memmove
  return move(target, source, bytes, bytes);
}
TILECALC_UNWATCHED void* tilecalc_move(void* target, const void* source, size_t bytes) {
  return MoveWatched(target, source, bytes);
}
TILECALC_UNWATCHED void* tilecalc_copy(void* target, const void* source, size_t bytes) {
  return MoveWatched(target, source, bytes);
}
TILECALC_UNWATCHED void* tilecalc_fill(void* target, int value, size_t bytes) {
  if (bytes > 0) tilecalc_kernel::Watch(target, bytes, true);
  auto* const volatile fill = __memset_chk;
  return fill(target, value, bytes, bytes);
}
}
#endif

// An AArch64 processor divides by zero without a signal. There, a kernel is compiled to call this instead. It is weak,
// because a program also has the host's.
extern "C" [[gnu::weak]] TILECALC_UNWATCHED void __ubsan_handle_divrem_overflow(void* /*place*/, void* /*dividend*/,
                                                                                void* /*divisor*/) {
  std::raise(SIGFPE);
}

// Only a program's host code has atomic variables, such as the count of a `shared_ptr`.
#define TILECALC_ATOMIC_UPDATE(bits, name, builtin)                                                                \
  extern "C" TILECALC_UNWATCHED uint##bits##_t __tsan_atomic##bits##_##name(uint##bits##_t* place,                 \
                                                                            uint##bits##_t value, int /*order*/) { \
    return builtin(place, value, __ATOMIC_SEQ_CST);                                                                \
  }
#define TILECALC_ATOMIC_EXCHANGE_IF(bits, name)                                                              \
  extern "C" TILECALC_UNWATCHED int __tsan_atomic##bits##_compare_exchange_##name(                           \
      uint##bits##_t* place, uint##bits##_t* expected, uint##bits##_t value, int /*order*/, int /*order*/) { \
    return __atomic_compare_exchange_n(place, expected, value, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);   \
  }
#define TILECALC_ATOMIC_HOOKS(bits)                                                                         \
  TILECALC_ATOMIC_EXCHANGE_IF(bits, strong)                                                                 \
  TILECALC_ATOMIC_EXCHANGE_IF(bits, weak)                                                                   \
  extern "C" TILECALC_UNWATCHED uint##bits##_t __tsan_atomic##bits##_compare_exchange_val(                  \
      uint##bits##_t* place, uint##bits##_t expected, uint##bits##_t value, int /*order*/, int /*order*/) { \
    return __sync_val_compare_and_swap(place, expected, value);                                             \
  }                                                                                                         \
  TILECALC_ATOMIC_UPDATE(bits, fetch_and, __atomic_fetch_and)                                               \
  TILECALC_ATOMIC_UPDATE(bits, fetch_or, __atomic_fetch_or)                                                 \
  TILECALC_ATOMIC_UPDATE(bits, fetch_add, __atomic_fetch_add)                                               \
  TILECALC_ATOMIC_UPDATE(bits, fetch_sub, __atomic_fetch_sub)                                               \
  TILECALC_ATOMIC_UPDATE(bits, exchange, __atomic_exchange_n)                                               \
  TILECALC_ATOMIC_UPDATE(bits, store, __atomic_exchange_n)                                                  \
  extern "C" TILECALC_UNWATCHED uint##bits##_t __tsan_atomic##bits##_load(const uint##bits##_t* place,      \
                                                                          int /*order*/) {                  \
    return __atomic_load_n(place, __ATOMIC_SEQ_CST);                                                        \
  }

// NOLINTBEGIN(readability-non-const-parameter): the builtins write through them
TILECALC_ATOMIC_HOOKS(8)
TILECALC_ATOMIC_HOOKS(16)
TILECALC_ATOMIC_HOOKS(32)
TILECALC_ATOMIC_HOOKS(64)
// NOLINTEND(readability-non-const-parameter)

// The compiler calls these too, and the engine has no use for them.
TILECALC_HOOK __tsan_init() {}
TILECALC_HOOK __tsan_func_entry(void* /*caller*/) {}
TILECALC_HOOK __tsan_func_exit(void* /*caller*/) {}
TILECALC_HOOK __tsan_vptr_read(void* /*place*/) {}
TILECALC_HOOK __tsan_vptr_update(void* /*place*/, void* /*table*/) {}
