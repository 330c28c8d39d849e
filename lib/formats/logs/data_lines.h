#pragma once

#include <span>
#include <string>

#include "lib/formats/tiling_data.h"

namespace tilecalc {

/// CANN cuts the text of long tiling data into lines of this many characters, even inside a byte.
inline constexpr size_t kDataLineLength = 750;

struct DataLines {
  Bytes bytes;
  bool is_cut;  // the logger dropped the rest
};

/// Joins and decodes what follows "tiling_data:" in consecutive lines. That is either "0x5a 0x28 …" or a C string.
DataLines read_data_lines(std::span<const std::string> lines);

}  // namespace tilecalc
