#include "lib/formats/tensors/given_values.h"

#include <cmath>
#include <cstring>
#include <limits>
#include <utility>

#include "lib/analysis/run/inline_data.h"
#include "lib/base/error.h"
#include "lib/base/message.h"
#include "lib/formats/tensors/tensor_file.h"

namespace tilecalc::plugin {
namespace {

template <class T>
std::optional<T> exactly(const GivenTensor& given, size_t index, double value) {
  if constexpr (std::is_floating_point_v<T>) {
    return value;
  } else if constexpr (std::is_same_v<T, bool>) {
    return value == 0 || value == 1 ? std::optional(value == 1) : std::nullopt;
  } else {
    const auto narrowed = [](auto integer) {
      return std::in_range<T>(integer) ? std::optional(static_cast<T>(integer)) : std::nullopt;
    };
    if (const auto exact = given.long_integers.find(index); exact != given.long_integers.end()) {
      return std::visit(narrowed, exact->second);
    }
    return value == std::floor(value) && std::abs(value) <= 0x1p53 ? narrowed(static_cast<int64_t>(value))
                                                                   : std::nullopt;
  }
}

template <class T>
void store(const std::vector<double>& data, const GivenTensor& given, Tensor& tensor) {
  for (size_t index = 0; index < data.size(); ++index) {
    const std::optional<T> value = exactly<T>(given, index, data[index]);
    if (!value) fail("element {} of data is {}, which {} cannot hold", index, data[index], tensor.type().dtype);
    std::memcpy(&tensor.bytes()[index * sizeof(T)], &*value, sizeof(T));
  }
}

void store_data(const std::vector<double>& data, const GivenTensor& given, Tensor& tensor) {
  const Dtype dtype = tensor.type().dtype;
  // That also refuses a wrong count, whatever the type.
  if (is_device_float(dtype) || std::ssize(data) != tensor.elements()) return write_inline_data(data, tensor);
  switch (dtype) {
    case Dtype::kFloat64: return store<double>(data, given, tensor);
    case Dtype::kInt8: return store<int8_t>(data, given, tensor);
    case Dtype::kInt16: return store<int16_t>(data, given, tensor);
    case Dtype::kInt32: return store<int32_t>(data, given, tensor);
    case Dtype::kInt64: return store<int64_t>(data, given, tensor);
    case Dtype::kUint8: return store<uint8_t>(data, given, tensor);
    case Dtype::kUint16: return store<uint16_t>(data, given, tensor);
    case Dtype::kUint32: return store<uint32_t>(data, given, tensor);
    case Dtype::kUint64: return store<uint64_t>(data, given, tensor);
    case Dtype::kBool: return store<bool>(data, given, tensor);
    default: fail("{} values cannot be listed as data; give them as a raw file", dtype);
  }
}

}  // namespace

Tensor values_of(const GivenTensor& given, const TensorType& type, std::vector<std::string>& assumed) {
  if (element_size(type.dtype) == 0) fail("{} values cannot be given", type.dtype);
  Tensor tensor(type);
  if (given.data) {
    store_data(*given.data, given, tensor);
  } else {
    read_tensor_file(given.file, tensor, assumed);
  }
  return tensor;
}

}  // namespace tilecalc::plugin
