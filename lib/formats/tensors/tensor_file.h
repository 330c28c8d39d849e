#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "lib/model/tensor.h"

namespace tilecalc {

/// A file whose name ends in `.npy` is in NumPy's format. Any other holds raw row-major values.
bool is_npy(const std::string& path);

/// Fills `tensor` from a file, which must fit its shape and type. A guess that this takes is added to `assumed`.
void read_tensor_file(const std::string& path, Tensor& tensor, std::vector<std::string>& assumed);

void write_tensor_file(const std::filesystem::path& path, const Tensor& tensor);

}  // namespace tilecalc
