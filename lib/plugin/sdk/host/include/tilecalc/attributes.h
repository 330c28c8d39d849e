#ifndef TILECALC_ATTRIBUTES_H_
#define TILECALC_ATTRIBUTES_H_

#include <cstddef>
#include <cstdint>
#include <memory>

#include "tilecalc/support.h"

namespace gert {

class ContinuousVector {
 public:
  /// Only for unit tests, which make room for the workspace sizes with it. The runtime has its own.
  template <class T>
  static std::unique_ptr<uint8_t[]> Create(size_t /*capacity*/) {
    return std::make_unique<uint8_t[]>(sizeof(ContinuousVector));
  }

  size_t GetSize() const { return list_.size; }
  size_t GetCapacity() const { return list_.size; }
  const void* GetData() const { return list_.items; }

 private:
  TilecalcList list_{};
};

template <class T>
class TypedContinuousVector : public ContinuousVector {
 public:
  const T* GetData() const { return static_cast<const T*>(ContinuousVector::GetData()); }
};

class ContinuousVectorVector {
 public:
  size_t GetSize() const { return lists_.GetSize(); }
  const ContinuousVector* Get(size_t index) const { return index < GetSize() ? lists_.GetData() + index : nullptr; }

 private:
  TypedContinuousVector<ContinuousVector> lists_;
};

class RuntimeAttrs {
 public:
  size_t GetAttrNum() const { return count_; }

  /// Casts the stored value's address without converting the value, so `T` must be the attribute's own type.
  template <class T>
  const T* GetAttrPointer(size_t index) const {
    return index < count_ ? static_cast<const T*>(values_[index]) : nullptr;
  }

  const int64_t* GetInt(size_t index) const { return GetAttrPointer<int64_t>(index); }
  const float* GetFloat(size_t index) const { return GetAttrPointer<float>(index); }
  const bool* GetBool(size_t index) const { return GetAttrPointer<bool>(index); }
  const char* GetStr(size_t index) const { return GetAttrPointer<char>(index); }
  const TypedContinuousVector<int64_t>* GetListInt(size_t index) const {
    return GetAttrPointer<TypedContinuousVector<int64_t>>(index);
  }
  const TypedContinuousVector<float>* GetListFloat(size_t index) const {
    return GetAttrPointer<TypedContinuousVector<float>>(index);
  }
  const ContinuousVectorVector* GetListListInt(size_t index) const {
    return GetAttrPointer<ContinuousVectorVector>(index);
  }

 private:
  friend tilecalc_host::Runtime;

  size_t count_ = 0;
  const void* const* values_ = nullptr;
};

}  // namespace gert

#endif
