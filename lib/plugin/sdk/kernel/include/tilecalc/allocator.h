#ifndef TILECALC_KERNEL_ALLOCATOR_H_
#define TILECALC_KERNEL_ALLOCATOR_H_

// Tensors at fixed places, for kernels that have no `TPipe`.

#include "tensors.h"

namespace AscendC {

enum class Hardware : uint8_t { GM, UB, L1, L0A, L0B, L0C, BIAS, FIXBUF, MAX };

template <Hardware kMemory = Hardware::UB>
class LocalMemAllocator {
 public:
  uint32_t GetCurAddr() const { return used_; }

  template <TPosition kPosition, class T>
  LocalTensor<T> Alloc(uint32_t size) {
    const LocalTensor<T> tensor(kPosition, used_, size);
    used_ += tensor.GetLength();  // unlike `InitBuffer`, it does not round up
    return tensor;
  }

  template <TPosition kPosition, class T, uint32_t kSize>
  LocalTensor<T> Alloc() {
    return Alloc<kPosition, T>(kSize);
  }

  template <class T>
  LocalTensor<T> Alloc(uint32_t size) {
    constexpr TPosition kPositions[] = {TPosition::GM, TPosition::VECCALC, TPosition::A1, TPosition::A2,
                                        TPosition::B2, TPosition::CO1,     TPosition::C2, TPosition::C2PIPE2GM};
    return Alloc<kPositions[static_cast<size_t>(kMemory)], T>(size);
  }

  template <class T, uint32_t kSize>
  LocalTensor<T> Alloc() {
    return Alloc<T>(kSize);
  }

 private:
  static_assert(kMemory != Hardware::GM && kMemory != Hardware::MAX, "the allocator needs a memory of the core");

  uint32_t used_ = 0;
};

}  // namespace AscendC

#endif
