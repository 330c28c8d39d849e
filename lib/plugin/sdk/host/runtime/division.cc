#include <csignal>

// An AArch64 processor divides by zero without a signal. There, sources are compiled to call this function instead.
// NOLINTNEXTLINE(bugprone-reserved-identifier): the compiler's name
extern "C" void __ubsan_handle_divrem_overflow(void* /*place*/, void* /*dividend*/, void* /*divisor*/) {
  std::raise(SIGFPE);
}
