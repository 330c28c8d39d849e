#ifndef TILECALC_KERNEL_DEBUGGING_H_
#define TILECALC_KERNEL_DEBUGGING_H_

// Printing and assertions.

#include "tensors.h"

namespace tilecalc_kernel {

void PrintFormatted(const char* format, ...);

/// A short float is printed with %f.
template <class T>
auto Printable(T value) {
  if constexpr (std::is_class_v<T>) {
    return static_cast<double>(value);
  } else {
    return value;
  }
}

/// As on a device, it waits for all pipes. The values are read behind the engine's back, so they race with nothing.
template <class T>
TILECALC_UNWATCHED void Dump(uint64_t address, uint32_t label, uint32_t count) {
  Issue(Barrier{Pipe::kAll});
  PrintFormatted("DumpTensor %u:", label);
  const T* values = ValueOf<const T*>(Issue(Peek{address, static_cast<int64_t>(count * sizeof(T))}));
  if (values == nullptr) PrintFormatted(" (the values pass the end of their memory)");
  for (uint32_t index = 0; values != nullptr && index < count; ++index) {
    const T value = values[index];
    PrintFormatted(" %g", static_cast<double>(value));
  }
  PrintFormatted("\n");
}

}  // namespace tilecalc_kernel

namespace AscendC {

template <class... Values>
void printf(const char* format, Values... values) {
  tk::PrintFormatted(format, tk::Printable(values)...);
}

template <class... Values>
void PRINTF(const char* format, Values... values) {
  AscendC::printf(format, values...);
}

template <template <class> class Tensor, class T>
void DumpTensor(const Tensor<T>& tensor, uint32_t label, uint32_t count, const ShapeInfo& /*shape*/ = {}) {
  tk::Dump<T>(tk::At(tensor).address, label, count);
}

template <template <class> class Tensor, class T>
void DumpAccChkPoint(const Tensor<T>& tensor, uint32_t label, uint32_t offset, uint32_t count) {
  DumpTensor(tensor[offset], label, count);
}

inline void Trap() { tk::Issue(tk::Halt{true, "calls Trap"}); }

}  // namespace AscendC

template <class T>
void asc_dump(const T* first, uint32_t label, uint32_t count) {
  tilecalc_kernel::Dump<T>(reinterpret_cast<uintptr_t>(first), label, count);
}

#define TILECALC_DUMP_OF(memory)                                           \
  template <class T>                                                       \
  void asc_dump_##memory(const T* first, uint32_t label, uint32_t count) { \
    asc_dump(first, label, count);                                         \
  }

TILECALC_DUMP_OF(gm)
TILECALC_DUMP_OF(ubuf)
TILECALC_DUMP_OF(l1buf)
TILECALC_DUMP_OF(cbuf)

#define ascendc_assert(condition, ...) \
  static_cast<void>((condition) ||     \
                    ::tilecalc_kernel::Issue(::tilecalc_kernel::Halt{true, "fails the assertion " #condition}))

#ifndef assert
#define assert(...) ascendc_assert(__VA_ARGS__)
#endif

// A device's build drops these two, and kernels have such assertions that do not even compile.
#define ASSERT(...)
#define ASCENDC_ASSERT(...)

#endif
