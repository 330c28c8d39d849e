#ifndef TILECALC_OPS_BASE_CONST_UTIL_H_
#define TILECALC_OPS_BASE_CONST_UTIL_H_

#include "tilecalc/log.h"

namespace tilecalc_host {

/// Copies a tensor's values. Returns false unless it has values and they are integers of 32 or 64 bits.
bool ReadIntegers(const gert::Tensor* tensor, std::vector<int64_t>& values);

bool FillShape(const std::vector<int64_t>& extents, gert::Shape& shape);

}  // namespace tilecalc_host

namespace Ops::Base {

using namespace ge;

template <class T>
bool GetValueToShape(const gert::Tensor* tensor, gert::Shape& shape) {
  const T* values = tensor != nullptr ? tensor->GetData<T>() : nullptr;
  return values != nullptr && tilecalc_host::FillShape({values, values + tensor->GetShapeSize()}, shape);
}

/// Reads the first value of an input.
template <class Context, class T>
bool GetConstInt(Context* context, int64_t flat, T& value) {
  std::vector<int64_t> values;
  if (!tilecalc_host::ReadIntegers(context->GetInputTensor(flat), values) || values.empty()) return false;
  value = static_cast<T>(values.front());
  return true;
}

template <class Context>
bool GetConstIntToShape(Context* context, int64_t flat, gert::Shape& shape) {
  std::vector<int64_t> values;
  return tilecalc_host::ReadIntegers(context->GetInputTensor(flat), values) && tilecalc_host::FillShape(values, shape);
}

}  // namespace Ops::Base

#endif
