#include "lib/formats/tensors/tensor_file.h"

#include <algorithm>

#include "lib/base/error.h"
#include "lib/base/message.h"
#include "lib/formats/tensors/npy.h"
#include "lib/tiling/split.h"

namespace tilecalc {
namespace {

/// Calls `use(first, values)` on each run of the file's values, so that no second copy of the tensor is held.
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
  const int64_t size = file.size().value_or(0);
  if (size == type.bytes()) {
    file.read_exactly(tensor.bytes());
    if (std::string_view(reinterpret_cast<const char*>(tensor.bytes().data()), size).starts_with(kNpyMagic)) {
      fail("{} is in NumPy's format, so its name must end in .npy", file.name());
    }
  } else if (type.dtype == Dtype::kBfloat16 && size == 2 * type.bytes()) {
    // Some of CANN's kernel tests write bfloat16 tensors so.
    assumed.push_back(
        fmt::format("{} has four bytes an element, so it is read as float32 and narrowed to bfloat16", file.name()));
    read_in_pieces(file, tensor.elements(), Dtype::kFloat32, [&](int64_t first, const Tensor& values) {
      tensor.write(first, values.read(0, values.elements()));
    });
  } else {
    fail("{} has {} bytes, and {} {} needs {}", file.name(), size, type.dtype, type.shape, type.bytes());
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
  replace_file(path, {std::as_bytes(std::span(header)), tensor.bytes()});
}

}  // namespace tilecalc
