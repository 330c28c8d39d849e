#ifndef TILECALC_KERNEL_LISTS_H_
#define TILECALC_KERNEL_LISTS_H_

// Reads the words that a dynamic input or output points to.

#include "tensors.h"

namespace AscendC {

template <class T>
class TensorDesc {
 public:
  void SetShapeAddr(uint64_t* shape) { shape_ = shape; }
  uint64_t GetDim() const { return rank_; }
  uint64_t GetIndex() const { return index_; }
  uint64_t GetShape(uint32_t axis) const { return shape_[axis]; }
  T* GetDataPtr() const { return data_; }

  GlobalTensor<T> GetDataObj() const {
    uint64_t size = 1;
    for (uint32_t axis = 0; axis < rank_; ++axis) size *= shape_[axis];
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(data_, size);
    return tensor;
  }

 private:
  friend class ListTensorDesc;

  uint64_t* shape_ = nullptr;
  uint64_t rank_ = 0;
  uint64_t index_ = 0;
  T* data_ = nullptr;
};

/// As on a device, it takes every tensor to have the first one's rank.
class ListTensorDesc {
 public:
  ListTensorDesc() = default;
  ListTensorDesc(void* list, uint32_t /*length*/ = 0, uint32_t /*rank*/ = 0) { Init(list); }

  void Init(void* list, uint32_t /*length*/ = 0, uint32_t /*rank*/ = 0) { words_ = static_cast<const uint64_t*>(list); }

  uint32_t GetSize() const { return Rank() == 0 ? words_[1] >> 32U : (FirstPointer() - 1) / (Rank() + 1); }

  template <class T>
  T* GetDataPtr(uint32_t index) const {
    return tk::ValueOf<T*>(words_[FirstPointer() + index]);
  }

  template <class T>
  void GetDesc(TensorDesc<T>& tensor, uint32_t index) const {
    tensor.rank_ = Rank();
    tensor.index_ = index;
    tensor.data_ = GetDataPtr<T>(index);
    for (uint64_t axis = 0; axis < Rank(); ++axis) tensor.shape_[axis] = words_[2 + (index * (Rank() + 1)) + axis];
  }

 private:
  uint64_t Rank() const { return words_[1] & UINT32_MAX; }
  uint64_t FirstPointer() const { return words_[0] / sizeof(uint64_t); }

  const uint64_t* words_ = nullptr;
};

}  // namespace AscendC

#endif
