#ifndef TILECALC_KERNEL_CUSTOM_POOLS_H_
#define TILECALC_KERNEL_CUSTOM_POOLS_H_

// A kernel's own kind of `TBufPool`, which chooses the place of each buffer itself.

#include "queues.h"

namespace tilecalc_kernel {

class CustomPool : public BufferSource {
 public:
  explicit CustomPool(AscendC::TPosition position) : BufferSource(-1) { tilecalc_memory = MemoryOf(position); }

  uint32_t Start() const { return Issue(PoolStart{tilecalc_number}); }

  uint32_t used_bytes = 0;
  uint8_t buffer_count = 0;
};

}  // namespace tilecalc_kernel

// A handle is the number of the pool.
#define EXTERN_IMPL_BUFPOOL(Pool, position, most_buffers)                                                             \
 public:                                                                                                              \
  void Init() { tilecalc_pool.used_bytes = tilecalc_pool.buffer_count = 0; }                                          \
  void Reset() {                                                                                                      \
    tilecalc_pool.Reset();                                                                                            \
    Init();                                                                                                           \
  }                                                                                                                   \
  AscendC::TBufHandle GetBufHandle(uint8_t) { return AscendC::tk::ValueOf<uint8_t*>(tilecalc_pool.tilecalc_number); } \
  uint32_t GetCurAddr() { return tilecalc_pool.Start() + tilecalc_pool.used_bytes; }                                  \
  void SetCurAddr(uint32_t address) { tilecalc_pool.used_bytes = address - tilecalc_pool.Start(); }                   \
  uint8_t GetCurBufSize() { return tilecalc_pool.buffer_count; }                                                      \
  void SetCurBufSize(uint8_t count) { tilecalc_pool.buffer_count = count; }                                           \
  operator AscendC::tk::BufferSource&() { return tilecalc_pool; }                                                     \
  AscendC::tk::CustomPool tilecalc_pool { position }

#endif
