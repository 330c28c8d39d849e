#pragma once

#include <string>
#include <string_view>

#include "lib/base/files/file.h"
#include "lib/model/shape.h"

namespace tilecalc {

inline constexpr std::string_view kNpyMagic = "\x93NUMPY";

struct NpyHeader {
  Shape shape;
  Dtype dtype = Dtype::kFloat32;
  bool big_endian = false;
  bool fortran_order = false;
};

/// Reads the header of a regular file in NumPy's format, versions 1 to 3, and leaves the file at its first value. It
/// fails unless the file holds exactly as many values as the header says.
NpyHeader read_npy_header(InputFile& file);

/// Builds the header for row-major little-endian values. bfloat16 is a two-byte void, as ml_dtypes saves it.
std::string npy_header_for(const TensorType& type);

}  // namespace tilecalc
