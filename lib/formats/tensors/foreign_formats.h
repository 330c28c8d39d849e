#pragma once

#include "lib/base/files/file.h"

namespace tilecalc {

/// Fails if a file that would be read as raw values is in a format of its own, such as NumPy's .npz, PyTorch's or
/// text. Its size could fit a tensor by chance. The error names the format, and says how to convert the file.
void refuse_foreign_format(InputFile& file);

}  // namespace tilecalc
