#ifndef TILECALC_TENSORS_H_
#define TILECALC_TENSORS_H_

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <memory>
#include <utility>

#include "tilecalc/support.h"
#include "tilecalc/types.h"

namespace gert {

/// As in CANN, an axis is checked against `kMaxDimNum` and never against the rank.
class Shape {
 public:
  static constexpr size_t kMaxDimNum = TILECALC_MAX_RANK;
  static constexpr int64_t kInvalidDimValue = std::numeric_limits<int64_t>::min();

  Shape() = default;
  Shape(const std::initializer_list<int64_t>& extents);

  size_t GetDimNum() const { return rank_; }
  void SetDimNum(size_t rank) {
    rank_ = rank;
    is_unset_ = false;
  }
  int64_t GetDim(size_t axis) const { return axis < kMaxDimNum ? extents_[axis] : kInvalidDimValue; }

  /// Raises the rank only to `axis`, not to `axis + 1`, so a new axis stays outside the shape. CANN does the same.
  void SetDim(size_t axis, int64_t extent);
  Shape& AppendDim(int64_t extent);

  const int64_t& operator[](size_t axis) const { return extents_[axis]; }
  int64_t& operator[](size_t axis) { return extents_[axis]; }
  bool operator==(const Shape& other) const;
  bool operator!=(const Shape& other) const { return !(*this == other); }

  bool IsScalar() const { return rank_ == 0; }
  void SetScalar() { SetDimNum(0); }

  /// Returns the number of elements, or `kInvalidDimValue` on overflow.
  int64_t GetShapeSize() const;

 private:
  friend tilecalc_host::Runtime;

  size_t rank_ = 0;
  int64_t extents_[kMaxDimNum] = {};
  bool is_unset_ = false;  // tells an output that `InferShape` has left alone from one that it has made a scalar
};

class Stride : public Shape {
 public:
  using Shape::Shape;

  int64_t GetStride(size_t axis) const { return GetDim(axis); }
  void SetStride(size_t axis, int64_t stride) { SetDim(axis, stride); }
};

class StorageShape {
 public:
  StorageShape() = default;
  StorageShape(const std::initializer_list<int64_t>& origin, const std::initializer_list<int64_t>& storage)
      : origin_(origin), storage_(storage) {}

  const Shape& GetShape() const { return origin_; }
  const Shape& GetOriginShape() const { return origin_; }
  const Shape& GetStorageShape() const { return storage_; }
  Shape& MutableOriginShape() { return origin_; }
  Shape& MutableStorageShape() { return storage_; }
  Shape& MutableShape() { return MutableOriginShape(); }
  bool operator==(const StorageShape& other) const { return origin_ == other.origin_ && storage_ == other.storage_; }
  bool operator!=(const StorageShape& other) const { return !(*this == other); }

 private:
  Shape origin_;
  Shape storage_;
};

struct ExpandDimsType {};

class StorageFormat {
 public:
  StorageFormat() = default;
  StorageFormat(ge::Format origin, ge::Format storage, ExpandDimsType /*padding*/)
      : origin_(origin), format_(storage) {}

  ge::Format GetStorageFormat() const { return format_; }
  ge::Format GetOriginFormat() const { return origin_; }
  void SetStorageFormat(ge::Format format) { format_ = format; }
  void SetOriginFormat(ge::Format format) { origin_ = format; }

 private:
  ge::Format origin_ = ge::FORMAT_ND;
  ge::Format format_ = ge::FORMAT_ND;
};

class CompileTimeTensorDesc {
 public:
  ge::DataType GetDataType() const { return type_; }
  void SetDataType(ge::DataType type) { type_ = type; }
  bool IsExist() const { return true; }  // an absent tensor has no description
  const StorageFormat& GetFormat() const { return format_; }
  ge::Format GetStorageFormat() const { return format_.GetStorageFormat(); }
  ge::Format GetOriginFormat() const { return format_.GetOriginFormat(); }
  void SetStorageFormat(ge::Format format) { format_.SetStorageFormat(format); }
  void SetOriginFormat(ge::Format format) { format_.SetOriginFormat(format); }

 private:
  ge::DataType type_ = ge::DT_UNDEFINED;
  StorageFormat format_;
};

enum TensorPlacement { kOnDeviceHbm, kOnHost, kFollowing };

struct TensorPlacementUtils {
  static bool IsOnHost(TensorPlacement placement) { return placement != kOnDeviceHbm; }
  static bool IsOnDevice(TensorPlacement placement) { return placement == kOnDeviceHbm; }
};

struct TensorData {
  const void* address;
};

class Tensor : public CompileTimeTensorDesc {
 public:
  static constexpr int64_t kNoView = -1;  // as an offset

  Tensor() = default;

  // Only unit tests and the runtime make or change a tensor.
  Tensor(const StorageShape& shape, const StorageFormat& format, TensorPlacement placement, ge::DataType type,
         const void* values, std::nullptr_t manager = nullptr, const Stride& strides = {}, int64_t offset = kNoView);
  static std::unique_ptr<uint8_t[]> CreateFollowing(int64_t count, ge::DataType type, size_t& total_size);
  void SetData(TensorData data) { values_ = data.address; }
  void SetOffset(int64_t offset) { offset_ = offset; }
  Shape& MutableStorageShape() { return shape_.MutableStorageShape(); }
  Shape& MutableOriginShape() { return shape_.MutableOriginShape(); }
  Stride& MutableStride() { return strides_; }

  const Stride& GetStride() const { return strides_; }
  int64_t GetOffset() const { return offset_; }

  const StorageShape& GetShape() const { return shape_; }
  const Shape& GetStorageShape() const { return shape_.GetStorageShape(); }
  const Shape& GetOriginShape() const { return shape_.GetOriginShape(); }
  int64_t GetShapeSize() const { return GetStorageShape().GetShapeSize(); }

  /// Returns the size in bytes.
  size_t GetSize() const { return static_cast<size_t>(ge::GetSizeInBytes(GetShapeSize(), GetDataType())); }

  /// A tensor is on the host if the case gives its values.
  TensorPlacement GetPlacement() const { return GetAddr() != nullptr ? kOnHost : kOnDeviceHbm; }
  const Tensor& GetTensorData() const { return *this; }

  // These getters return null unless the case gives the tensor's values.
  const void* GetAddr() const;
  void* GetAddr() { return const_cast<void*>(std::as_const(*this).GetAddr()); }

  template <class T>
  const T* GetData() const {
    return static_cast<const T*>(GetAddr());
  }
  template <class T>
  T* GetData() {
    return static_cast<T*>(GetAddr());
  }

 private:
  StorageShape shape_;
  Stride strides_;
  int64_t offset_ = kNoView;
  const void* values_ = nullptr;
};

/// CANN takes a tensor of this class for a view, even if it has no strides.
class TensorV2 : public Tensor {
 public:
  TensorV2() { SetOffset(0); }
  TensorV2(const StorageShape& shape, const StorageFormat& format, TensorPlacement placement, ge::DataType type,
           const void* values, std::nullptr_t manager = nullptr, const Stride& strides = {}, int64_t offset = 0)
      : Tensor(shape, format, placement, type, values, manager, strides, offset) {}
};

template <class T>
class Range {
 public:
  Range() = default;
  Range(T* least, T* most) : least_(least), most_(most) {}

  const T* GetMin() const { return least_; }
  const T* GetMax() const { return most_; }
  T* GetMin() { return least_; }
  T* GetMax() { return most_; }
  void SetMin(T* least) { least_ = least; }
  void SetMax(T* most) { most_ = most; }

 private:
  T* least_ = nullptr;
  T* most_ = nullptr;
};

using TensorRange = Range<Tensor>;

}  // namespace gert

#endif
