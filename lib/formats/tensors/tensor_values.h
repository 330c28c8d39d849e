#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "lib/model/case.h"
#include "lib/model/tensor.h"

namespace tilecalc {

/// A file whose name ends in `.npy` is in NumPy's format. Any other holds raw row-major values.
bool is_npy(const std::string& path);

/// Fills `tensor` from a file, which must fit its shape and type. Any guess that it makes is added to `assumed`.
void read_tensor_file(const std::string& path, Tensor& tensor, std::vector<std::string>& assumed);

void write_tensor_file(const std::filesystem::path& path, const Tensor& tensor);

/// Reads the `data` or the `file` of a case's tensor into a tensor of this type. It refuses a wrong count, and a value
/// that the type cannot hold. Any guess that it makes is added to `assumed`.
Tensor values_of(const GivenTensor& given, const TensorType& type, std::vector<std::string>& assumed);

}  // namespace tilecalc
