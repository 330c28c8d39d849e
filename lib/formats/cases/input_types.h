#pragma once

#include "lib/model/case.h"

// The steps, in order, that give each input of a case its shape and dtype.
namespace tilecalc {

/// Opens a `.npy` file only if the case leaves one of the two out.
void take_types_from_files(Case& request);

/// For a case in words: what follows from the other tensors, and a flat shape for a raw file.
void fill_in_shorthand(Case& request);

void require_types(const Case& request);

}  // namespace tilecalc
