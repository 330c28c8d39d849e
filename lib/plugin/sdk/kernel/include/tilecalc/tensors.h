#ifndef TILECALC_KERNEL_TENSORS_H_
#define TILECALC_KERNEL_TENSORS_H_

#include "engine.h"
#include "shapes.h"

namespace AscendC {

enum class TPosition : int32_t {
  GM,
  A1,
  A2,
  B1,
  B2,
  C1,
  C2,
  CO1,
  CO2,
  VECIN,
  VECOUT,
  VECCALC,
  LCM = VECCALC,
  SPM,
  SHM = SPM,
  TSCM,
  C2PIPE2GM,
  MAX
};
using QuePosition = TPosition;

enum class CacheMode { CACHE_MODE_DISABLE, CACHE_MODE_NORMAL, CACHE_MODE_LAST, CACHE_MODE_PERSISTENT = 4 };
enum class CacheRwMode { READ = 1, WRITE, RW };

}  // namespace AscendC

namespace tilecalc_kernel {

template <class T>
TILECALC_UNWATCHED T Load(uint64_t address, int32_t buffer) {
  Issue(ScalarAccess{"GetValue", address, buffer, sizeof(T), false, nullptr});
  return *reinterpret_cast<const T*>(address);  // NOLINT(performance-no-int-to-ptr)
}

template <class T>
TILECALC_UNWATCHED void Store(uint64_t address, int32_t buffer, T value) {
  Issue(ScalarAccess{"SetValue", address, buffer, sizeof(T), true, &value});
  *reinterpret_cast<T*>(address) = value;  // NOLINT(performance-no-int-to-ptr)
}

template <class T>
constexpr uint64_t BytesOf(uint64_t elements) {
  return kIsHalfByte<T> ? elements / 2 : elements * sizeof(T);
}

/// What an operator on two tensors returns.
template <class Call>
struct Assignment {
  explicit Assignment(Call given) : call(given) {}

  Call call;
};

constexpr bool IsGlobal(AscendC::TPosition position) {
  return position == AscendC::TPosition::GM || position == AscendC::TPosition::CO2;
}

constexpr MemoryKind MemoryOf(AscendC::TPosition position) {
  using AscendC::TPosition;
  switch (position) {
    case TPosition::A1:
    case TPosition::B1:
    case TPosition::C1:
    case TPosition::SHM:
    case TPosition::TSCM: return MemoryKind::kL1;
    case TPosition::A2: return MemoryKind::kL0A;
    case TPosition::B2: return MemoryKind::kL0B;
    case TPosition::CO1: return MemoryKind::kL0C;
    case TPosition::C2: return MemoryKind::kBiasTable;
    case TPosition::C2PIPE2GM: return MemoryKind::kFixBuffer;
    default: return MemoryKind::kUb;
  }
}

/// Another view of a tensor's buffer. Assigning a position to it moves the tensor to that memory, at the same offset.
struct Whereabouts {
  Whereabouts& operator=(uint8_t position) {
    buffer.address = tilecalc_engine.first_address + base_of(MemoryOf(static_cast<AscendC::TPosition>(position))) +
                     static_cast<uint32_t>(buffer.address);
    return *this;
  }

  LocalBuffer buffer;
};

struct TensorAddress {
  Whereabouts logicPos;
};

}  // namespace tilecalc_kernel

namespace AscendC {

template <class T>
class LocalTensor : public tk::Described {
 public:
  using PrimType = T;

  TILECALC_UNWATCHED LocalTensor() {}  // NOLINT(modernize-use-equals-default): the union would delete it
  TILECALC_UNWATCHED explicit LocalTensor(const tk::LocalBuffer& buffer) : tilecalc_buffer(buffer) {}

  /// A tensor at a fixed place, which needs no `TPipe`.
  LocalTensor(TPosition position, uint32_t offset, uint32_t size)
      : tilecalc_buffer{tilecalc_engine.first_address + tk::base_of(tk::MemoryOf(position)) + offset, 0,
                        static_cast<uint32_t>(tk::BytesOf<T>(size))} {}

  template <class Call>
  LocalTensor& operator=(const tk::Assignment<Call>& assignment) {
    assignment.call(*this);
    return *this;
  }

  /// The low 32 bits are the offset in its memory, as on a device.
  TILECALC_UNWATCHED uint64_t GetPhyAddr(uint32_t offset = 0) const {
    return tilecalc_buffer.address + tk::BytesOf<T>(offset);
  }

  TILECALC_UNWATCHED T GetValue(uint32_t index) const { return tk::Load<T>(GetPhyAddr(index), tilecalc_buffer.number); }

  template <class Number>
  TILECALC_UNWATCHED void SetValue(uint32_t index, Number value) const {
    tk::Store(GetPhyAddr(index), tilecalc_buffer.number, static_cast<T>(value));
  }

  T& operator()(uint32_t index) const {
    return *reinterpret_cast<T*>(GetPhyAddr(index));  // NOLINT(performance-no-int-to-ptr)
  }

  TILECALC_UNWATCHED LocalTensor operator[](uint32_t offset) const {
    return LocalTensor({GetPhyAddr(offset), tilecalc_buffer.number,
                        static_cast<uint32_t>(tilecalc_buffer.bytes - tk::BytesOf<T>(offset))});
  }

  template <class U>
  LocalTensor<U> ReinterpretCast() const {
    return LocalTensor<U>(tilecalc_buffer);
  }

  template <class U>
  void SetAddrWithOffset(const LocalTensor<U>& source, uint32_t offset) {
    tilecalc_buffer = source[offset].tilecalc_buffer;
  }

  uint32_t GetSize() const { return uint64_t{tilecalc_buffer.bytes} * 8 / tk::kBitsOf<T>; }
  uint32_t GetLength() const { return tilecalc_buffer.bytes; }
  void SetSize(uint32_t size) { tilecalc_buffer.bytes = tk::BytesOf<T>(size); }
  void SetBufferLen(uint32_t bytes) { tilecalc_buffer.bytes = bytes; }

  /// It is internal to CANN, as `address_` is. Published kernels place tensors with the two all the same.
  void InitBuffer(uint32_t offset, uint32_t size) {
    const uint64_t memory = tilecalc_buffer.address >> 32U << 32U;
    tilecalc_buffer = {(memory != 0 ? memory : tilecalc_engine.first_address) + offset, 0,
                       static_cast<uint32_t>(tk::BytesOf<T>(size))};
  }

  void SetAddr(const tk::TensorAddress& address) { tilecalc_buffer = address.logicPos.buffer; }

  union {
    tk::LocalBuffer tilecalc_buffer{};
    tk::TensorAddress address_;
  };
};

template <class T>
class GlobalTensor : public tk::Described {
 public:
  using PrimType = T;

  /// The size is only kept. As on a device, it limits no access.
  TILECALC_UNWATCHED void SetGlobalBuffer(T* buffer, uint64_t size = 0) {
    address_ = reinterpret_cast<uintptr_t>(buffer);
    size_ = size;
  }

  TILECALC_UNWATCHED uint64_t tilecalc_address(uint64_t offset = 0) const { return address_ + tk::BytesOf<T>(offset); }

  T* GetPhyAddr(uint64_t offset = 0) const {
    return reinterpret_cast<T*>(tilecalc_address(offset));  // NOLINT(performance-no-int-to-ptr)
  }
  T GetValue(uint64_t index) const { return tk::Load<T>(tilecalc_address(index), 0); }
  void SetValue(uint64_t index, T value) const { tk::Store(tilecalc_address(index), 0, value); }
  T& operator()(uint64_t index) const { return *GetPhyAddr(index); }
  uint64_t GetSize() const { return size_; }

  TILECALC_UNWATCHED GlobalTensor operator[](uint64_t offset) const {
    GlobalTensor rest;
    rest.address_ = tilecalc_address(offset);
    rest.size_ = size_ - offset;
    rest.tilecalc_bypasses_l2 = tilecalc_bypasses_l2;
    return rest;
  }

  template <class U>
  GlobalTensor<U> ReinterpretCast() const {
    GlobalTensor<U> other;
    other.SetGlobalBuffer(reinterpret_cast<U*>(GetPhyAddr()), size_ * sizeof(T) / sizeof(U));
    other.tilecalc_bypasses_l2 = tilecalc_bypasses_l2;
    return other;
  }

  /// The hint changes only the estimate of the time.
  template <CacheRwMode kMode = CacheRwMode::RW>
  void SetL2CacheHint(CacheMode mode) {
    tilecalc_bypasses_l2 = mode == CacheMode::CACHE_MODE_DISABLE;
  }

  bool tilecalc_bypasses_l2 = false;

 private:
  uint64_t address_ = 0;
  uint64_t size_ = 0;
};

}  // namespace AscendC

namespace tilecalc_kernel {

template <class T>
TILECALC_UNWATCHED Operand At(const AscendC::LocalTensor<T>& tensor, int64_t block_stride = 1,
                              int64_t repeat_stride = 8) {
  return {tensor.tilecalc_buffer.address,
          tensor.tilecalc_buffer.number,
          kBitsOf<T>,
          kTypeOf<T>,
          block_stride,
          repeat_stride};
}

template <class T>
TILECALC_UNWATCHED Operand At(const AscendC::GlobalTensor<T>& tensor) {
  Operand operand{tensor.tilecalc_address(), 0, kBitsOf<T>, kTypeOf<T>};
  operand.bypasses_l2 = tensor.tilecalc_bypasses_l2;
  return operand;
}

/// A pointer names no buffer, so only the limits of its memory hold.
template <class T>
Operand At(const T* pointer) {
  return {reinterpret_cast<uintptr_t>(pointer), 0, kBitsOf<T>, kTypeOf<T>};
}

inline Scratch ScratchIn(const AscendC::LocalTensor<uint8_t>& tensor) { return {At(tensor), tensor.GetSize()}; }

}  // namespace tilecalc_kernel

#endif
