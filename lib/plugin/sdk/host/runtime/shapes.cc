#include "tilecalc/graph.h"
#include "tilecalc/ops_base/const_util.h"
#include "tilecalc/ops_base/infershape_broadcast_util.h"
#include "tilecalc/ops_base/infershape_elewise_util.h"
#include "tilecalc/ops_base/infershape_reduce_util.h"

namespace gert {

Shape::Shape(const std::initializer_list<int64_t>& extents) {
  if (extents.size() > kMaxDimNum) return;
  for (const int64_t extent : extents) AppendDim(extent);
}

void Shape::SetDim(size_t axis, int64_t extent) {
  if (axis >= kMaxDimNum) return;
  extents_[axis] = extent;
  rank_ = std::max(rank_, axis);
}

Shape& Shape::AppendDim(int64_t extent) {
  if (rank_ < kMaxDimNum) extents_[rank_++] = extent;
  return *this;
}

bool Shape::operator==(const Shape& other) const {
  return rank_ == other.rank_ && std::equal(extents_, extents_ + std::min(rank_, kMaxDimNum), other.extents_);
}

int64_t Shape::GetShapeSize() const {
  int64_t size = 1;
  for (size_t axis = 0; axis < std::min(rank_, kMaxDimNum); ++axis) {
    if (ge::MulOverflow(size, extents_[axis], size)) return kInvalidDimValue;
  }
  return size;
}

}  // namespace gert

namespace ge {

size_t Shape::GetDimNum() const {
  return std::count(extents_.begin(), extents_.end(), UNKNOWN_DIM_NUM) > 0 ? 0 : extents_.size();
}

graphStatus Shape::SetDim(size_t axis, int64_t extent) {
  if (axis >= extents_.size()) return GRAPH_FAILED;
  extents_[axis] = extent;
  return GRAPH_SUCCESS;
}

int64_t Shape::GetShapeSize() const {
  int64_t size = extents_.empty() ? 0 : 1;
  for (const int64_t extent : extents_) {
    if (extent == UNKNOWN_DIM || extent == UNKNOWN_DIM_NUM) return -1;
    if (MulOverflow(size, extent, size)) return 0;
  }
  return size;
}

}  // namespace ge

namespace tilecalc_host {
namespace {

/// Logs an error that one of these helpers finds, which has no line in the user's source.
constexpr LogLine kHelperError{TILECALC_ERROR, "", 0};

template <class T>
bool ReadAs(const gert::Tensor& tensor, std::vector<int64_t>& values) {
  values.assign(tensor.GetData<T>(), tensor.GetData<T>() + tensor.GetShapeSize());
  return true;
}

}  // namespace

bool ReadIntegers(const gert::Tensor* tensor, std::vector<int64_t>& values) {
  if (tensor == nullptr || tensor->GetAddr() == nullptr) return false;
  switch (tensor->GetDataType()) {
    case ge::DT_INT32: return ReadAs<int32_t>(*tensor, values);
    case ge::DT_UINT32: return ReadAs<uint32_t>(*tensor, values);
    case ge::DT_INT64:
    case ge::DT_UINT64: return ReadAs<int64_t>(*tensor, values);
    default: return false;
  }
}

bool FillShape(const std::vector<int64_t>& extents, gert::Shape& shape) {
  if (extents.size() > gert::Shape::kMaxDimNum) return false;
  shape.SetScalar();
  for (const int64_t extent : extents) shape.AppendDim(extent);
  return true;
}

ge::graphStatus ReduceShape(const gert::Shape* input, const std::vector<int64_t>& axes, bool keeps_axes,
                            gert::Shape* output) {
  if (input == nullptr || output == nullptr) return ge::GRAPH_FAILED;
  const auto rank = static_cast<int64_t>(input->GetDimNum());
  // As in NumPy, a scalar has the axes 0 and -1.
  const int64_t bound = std::max<int64_t>(rank, 1);
  for (const int64_t axis : axes) {
    if (axis >= -bound && axis < bound) continue;
    kHelperError("the shape %s has no axis %" PRId64, Ops::Base::ToString(*input).c_str(), axis);
    return ge::GRAPH_FAILED;
  }
  gert::Shape reduced;
  for (int64_t axis = 0; axis < rank; ++axis) {
    const bool is_reduced =
        std::any_of(axes.begin(), axes.end(), [&](int64_t one) { return (one + rank) % rank == axis; });
    if (!is_reduced || keeps_axes) reduced.AppendDim(is_reduced ? 1 : input->GetDim(axis));
  }
  *output = reduced;
  return ge::GRAPH_SUCCESS;
}

}  // namespace tilecalc_host

namespace Ops::Base {

using tilecalc_host::kHelperError;

std::string ToString(const gert::Shape& shape) {
  std::string text;
  for (size_t axis = 0; axis < std::min(shape.GetDimNum(), gert::Shape::kMaxDimNum); ++axis) {
    text += (axis > 0 ? ", " : "") + std::to_string(shape[axis]);
  }
  return '[' + text + ']';
}

std::string ToString(const std::vector<const gert::Shape*>& shapes) {
  std::string text;
  for (const gert::Shape* shape : shapes) text += (text.empty() ? "" : ", ") + ToString(*shape);
  return '[' + text + ']';
}

inline namespace stand_in {

ge::graphStatus InferShape4Elewise(gert::InferShapeContext* context) { return InferShape4Broadcast(context, 1); }

bool BroadcastShape(const gert::Shape* left, const gert::Shape* right, gert::Shape* output) {
  if (left == nullptr || right == nullptr || output == nullptr) return false;
  const bool left_is_longer = left->GetDimNum() >= right->GetDimNum();
  const gert::Shape& shorter = left_is_longer ? *right : *left;
  gert::Shape joined = left_is_longer ? *left : *right;
  for (size_t axis = 0; axis < shorter.GetDimNum(); ++axis) {
    int64_t& extent = joined[joined.GetDimNum() - shorter.GetDimNum() + axis];
    if (extent == 1) extent = shorter[axis];
    if (shorter[axis] != 1 && shorter[axis] != extent) {
      kHelperError("the shapes %s and %s do not broadcast", ToString(*left).c_str(), ToString(*right).c_str());
      return false;
    }
  }
  *output = joined;
  return true;
}

bool BroadcastShape(const std::vector<const gert::Shape*>& inputs, gert::Shape* output) {
  gert::Shape joined;
  const auto join = [&](const gert::Shape* input) { return BroadcastShape(&joined, input, &joined); };
  if (inputs.empty() || output == nullptr || !std::all_of(inputs.begin(), inputs.end(), join)) return false;
  *output = joined;
  return true;
}

ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context) { return InferShape4Broadcast(context, 2); }

ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context, size_t count) {
  std::vector<const gert::Shape*> inputs(count);
  for (size_t index = 0; index < count; ++index) inputs[index] = context->GetInputShape(index);
  return BroadcastShape(inputs, context->GetOutputShape(0)) ? ge::GRAPH_SUCCESS : ge::GRAPH_FAILED;
}

ge::graphStatus InferShape4Reduce(gert::InferShapeContext* context) {
  const gert::Tensor* given = context->GetInputTensor(1);
  std::vector<int64_t> axes;
  if (given != nullptr && given->GetShapeSize() > 0 && !tilecalc_host::ReadIntegers(given, axes)) {
    kHelperError("InferShape4Reduce needs the values of input 1, as int32 or int64");
    return ge::GRAPH_FAILED;
  }
  const bool* keeps_axes = context->GetAttrs()->GetBool(0);
  return tilecalc_host::ReduceShape(context->GetInputShape(0), axes, keeps_axes != nullptr && *keeps_axes,
                                    context->GetOutputShape(0));
}

}  // namespace stand_in
}  // namespace Ops::Base
