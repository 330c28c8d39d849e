#include "lib/formats/tensors/tensor_values.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "lib/base/error.h"
#include "lib/base/files/output_file.h"
#include "lib/base/message.h"
#include "lib/formats/tensors/foreign_formats.h"
#include "lib/formats/tensors/npy.h"
#include "lib/model/convert.h"
#include "lib/tiling/split.h"

namespace tilecalc {
namespace {

/// Calls `use(first, values)` on each piece of the file's values, so that no second copy of the tensor is held.
template <class Use>
void read_in_pieces(InputFile& file, int64_t elements, Dtype dtype, Use use) {
  constexpr int64_t kPiece = 16384;
  for (const Range piece : Split::by_size(elements, kPiece)) {
    Tensor values({.shape = {piece.size}, .dtype = dtype});
    file.read_exactly(values.bytes());
    use(piece.begin, values);
  }
}

void read_column_major(InputFile& file, Tensor& tensor) {
  const Shape shape = tensor.type().shape;
  const Dtype dtype = tensor.type().dtype;
  const int64_t size = element_size(dtype);
  read_in_pieces(file, tensor.elements(), dtype, [&](int64_t first, const Tensor& values) {
    for (int64_t i = 0; i < values.elements(); ++i) {
      int64_t rest = first + i;
      int64_t row_major = 0;
      for (const int64_t extent : shape) {
        row_major = (row_major * extent) + (rest % extent);
        rest /= extent;
      }
      std::copy_n(&values.bytes()[i * size], size, &tensor.bytes()[row_major * size]);
    }
  });
}

void read_npy(InputFile& file, Tensor& tensor) {
  const NpyHeader header = read_npy_header(file);
  const TensorType& type = tensor.type();
  if (header.dtype != type.dtype || !header.shape.agrees_with(type.shape)) {
    fail("{} holds {} {}, and the tensor is {} {}", file.name(), header.dtype, header.shape, type.dtype, type.shape);
  }
  if (header.fortran_order) {
    read_column_major(file, tensor);
  } else {
    file.read_exactly(tensor.bytes());
  }
  if (header.big_endian) {
    const auto bytes = tensor.bytes();
    const auto size = static_cast<size_t>(element_size(type.dtype));
    for (size_t at = 0; at < bytes.size(); at += size) std::ranges::reverse(bytes.subspan(at, size));
  }
}

void read_raw(InputFile& file, Tensor& tensor, std::vector<std::string>& assumed) {
  const TensorType& type = tensor.type();
  refuse_foreign_format(file);
  const int64_t size = file.size().value_or(0);
  if (size == type.bytes()) {
    file.read_exactly(tensor.bytes());
  } else if (type.dtype == Dtype::kBfloat16 && size == 2 * type.bytes()) {
    // Some of CANN's kernel tests store bfloat16 tensors as float32.
    assumed.push_back(
        fmt::format("{} has four bytes an element, so it is read as float32 and narrowed to bfloat16", file.name()));
    read_in_pieces(file, tensor.elements(), Dtype::kFloat32, [&](int64_t first, const Tensor& values) {
      tensor.write(first, values.read(0, values.elements()));
    });
  } else {
    fail("{} has {} bytes, and {} {} needs {}", file.name(), size, type.dtype, type.shape, type.bytes());
  }
}

/// Converts element `index` of the given data to `T`, or returns nullopt if `T` cannot hold it exactly.
template <class T>
std::optional<T> exactly(const GivenTensor& given, size_t index, double value) {
  if constexpr (std::is_floating_point_v<T>) {
    return value;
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

void store_data(const std::vector<double>& data, const GivenTensor& given, Tensor& tensor) {
  const auto& [shape, dtype, format] = tensor.type();
  if (std::ssize(data) != tensor.elements()) {
    fail("data has {}, and shape {} needs {}", count_of(std::ssize(data), "value"), shape, tensor.elements());
  }
  const WriteView target(dtype, tensor.bytes().data());
  const auto require = [&](bool fits, size_t index) {
    if (!fits) fail("element {} of data is {}, which {} cannot hold", index, data[index], target.dtype());
  };
  const auto store_exactly = [&]<class T>(T /*zero*/) {
    for (size_t index = 0; index < data.size(); ++index) {
      const std::optional<T> value = exactly<T>(given, index, data[index]);
      require(value && (target.dtype() != Dtype::kBool || data[index] <= 1), index);
      target.as<T>()[index] = value.value_or(0);
    }
  };
  if (is_device_float(dtype)) {
    for (size_t index = 0; index < data.size(); ++index) {
      require(std::isfinite(data[index]) == std::isfinite(rounded_to(dtype, data[index])), index);
    }
    write_doubles(data, target);
  } else if (!visit_standard_type(dtype, store_exactly)) {
    fail("{} values cannot be listed as data; give them as a raw file", dtype);
  }
}

}  // namespace

bool is_npy(const std::string& path) { return extension_of(path) == ".npy"; }

void read_tensor_file(const std::string& path, Tensor& tensor, std::vector<std::string>& assumed) {
  InputFile file = InputFile::open_regular(path);
  if (is_npy(path)) {
    read_npy(file, tensor);
  } else {
    read_raw(file, tensor, assumed);
  }
}

void write_tensor_file(const std::filesystem::path& path, const Tensor& tensor) {
  const std::string header = is_npy(path) ? npy_header_for(tensor.type()) : "";
  write_file(path, {std::as_bytes(std::span(header)), tensor.bytes()});
}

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

}  // namespace tilecalc
