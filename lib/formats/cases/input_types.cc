#include "lib/formats/cases/input_types.h"

#include <algorithm>

#include "lib/base/error.h"
#include "lib/formats/tensors/npy.h"
#include "lib/formats/tensors/tensor_file.h"
#include "lib/model/operator.h"

namespace tilecalc {
namespace {

/// Visits the inputs that are present, and names the input in any error.
template <class Request, class Visit>
void for_each_input(Request& request, Visit visit) {
  for (size_t index = 0; index < request.inputs.size(); ++index) {
    const std::string_view name = request.op->signature.inputs[index].name;
    try {
      if (auto& given = request.inputs[index]) visit(name, *given);
    } catch (const Error& error) {
      fail("inputs.{}: {}", name, error.what());
    }
  }
}

Shape flat_shape_of(const std::string& path, Dtype dtype) {
  const InputFile file = InputFile::open_regular(path);
  const int64_t size = file.size().value_or(0);
  if (element_size(dtype) == 0) fail("the size of {} does not tell the shape of {} values", file.name(), dtype);
  if (size % element_size(dtype) != 0) {
    fail("{} has {} bytes, which is not a whole number of {} values", file.name(), size, dtype);
  }
  return {size / element_size(dtype)};
}

}  // namespace

void take_types_from_files(Case& request) {
  for_each_input(request, [](std::string_view /*name*/, GivenTensor& tensor) {
    if ((tensor.shape && tensor.dtype) || !is_npy(tensor.file)) return;
    InputFile file = InputFile::open_regular(tensor.file);
    const NpyHeader header = read_npy_header(file);
    if (tensor.dtype && tensor.dtype != header.dtype) {
      fail("{} holds {}, and the type is given as {}", file.name(), header.dtype, *tensor.dtype);
    }
    if (tensor.shape && !tensor.shape->agrees_with(header.shape)) {
      fail("{} has shape {}, and the shape is given as {}", file.name(), header.shape, *tensor.shape);
    }
    tensor.dtype = header.dtype;
    if (!tensor.shape) tensor.shape = header.shape;
  });
}

void fill_in_shorthand(Case& request) {
  if (request.op->complete_shorthand) request.op->complete_shorthand(request);
  std::optional<Dtype> first_dtype;
  for_each_input(request, [&](std::string_view name, GivenTensor& tensor) {
    const Dtype dtype = tensor.dtype.value_or(first_dtype.value_or(Dtype::kFloat32));
    if (!tensor.dtype && !first_dtype) {
      request.assumed.push_back(fmt::format("{} has no type, so it is {}", name, dtype));
    }
    tensor.dtype = dtype;
    if (!first_dtype) first_dtype = dtype;
    if (!tensor.shape && !tensor.file.empty()) {
      const Shape shape = flat_shape_of(tensor.file, dtype);
      tensor.shape = shape;
      request.assumed.push_back(fmt::format("a raw file has no shape, so {} is {} {}", name, dtype, shape));
    }
  });
}

void require_types(const Case& request) {
  for_each_input(request, [](std::string_view /*name*/, const GivenTensor& tensor) {
    if (!tensor.shape) fail("the key 'shape' is missing");
    if (!tensor.dtype) fail("the key 'dtype' is missing");
  });
}

}  // namespace tilecalc
