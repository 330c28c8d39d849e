#ifndef TILECALC_GRAPH_H_
#define TILECALC_GRAPH_H_

// The values of graph mode. The tilings of library calls take a `ge::Shape`. The rest is here so that callbacks such as
// `CheckSupport` compile, although tilecalc never calls them.

#include "tilecalc/core.h"

namespace ge {

class Shape {
 public:
  Shape() = default;
  explicit Shape(const std::vector<int64_t>& extents) : extents_(extents) {}

  size_t GetDimNum() const;
  int64_t GetDim(size_t axis) const { return axis < extents_.size() ? extents_[axis] : 0; }
  std::vector<int64_t> GetDims() const { return extents_; }
  graphStatus SetDim(size_t axis, int64_t extent);

  /// Unlike `gert::Shape`, this gives 0 for a scalar. It gives -1 if an extent is unknown, and 0 on overflow.
  int64_t GetShapeSize() const;

 private:
  std::vector<int64_t> extents_;
};

class TensorDesc {
 public:
  TensorDesc() = default;
  explicit TensorDesc(Shape shape, Format format = FORMAT_ND, DataType type = DT_FLOAT)
      : shape_(std::move(shape)), format_(format), type_(type) {}

  Shape GetShape() const { return shape_; }
  Shape GetOriginShape() const { return shape_; }
  Format GetFormat() const { return format_; }
  Format GetOriginFormat() const { return format_; }
  DataType GetDataType() const { return type_; }
  void SetShape(const Shape& shape) { shape_ = shape; }
  void SetFormat(Format format) { format_ = format; }
  void SetDataType(DataType type) { type_ = type; }

 private:
  Shape shape_;
  Format format_ = FORMAT_ND;
  DataType type_ = DT_FLOAT;
};

/// No source can make one, so none of these methods can be reached.
class Operator {
 public:
  Operator() = delete;

  template <class Port>
  TensorDesc GetInputDesc(const Port& /*port*/) const {
    std::abort();
  }
  template <class Port>
  TensorDesc GetOutputDesc(const Port& port) const {
    return GetInputDesc(port);
  }
  TensorDesc GetInputDescByName(const char* name) const { return GetInputDesc(name); }
  TensorDesc GetOutputDescByName(const char* name) const { return GetInputDesc(name); }
  TensorDesc GetDynamicInputDesc(const char* name, uint32_t /*position*/) const { return GetInputDesc(name); }
  size_t GetInputsSize() const { std::abort(); }

  template <class Name, class Value>
  graphStatus GetAttr(const Name& /*name*/, Value& /*value*/) const {
    std::abort();
  }
};

}  // namespace ge

#endif
