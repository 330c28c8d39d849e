#ifndef TILECALC_KERNEL_CORE_H_
#define TILECALC_KERNEL_CORE_H_

// All of Ascend C that tilecalc provides. It is precompiled, and stands for `kernel_operator.h` and its parts.
//
// These headers include each other by their bare names, since a program with its own `main` also sees the host's, some
// of which have the same names.

#include "allocator.h"
#include "copies.h"
#include "cube.h"
#include "custom_pools.h"
#include "debugging.h"
#include "elementwise.h"
#include "entry.h"
#include "formulas.h"
#include "handovers.h"
#include "key_selections.h"
#include "layouts.h"
#include "library.h"
#include "lists.h"
#include "matrices.h"
#include "normalisation.h"
#include "number_limits.h"
#include "older_calls.h"
#include "operators.h"
#include "order.h"
#include "quantisation_policies.h"
#include "queues.h"
#include "ranking.h"
#include "rearrangement.h"
#include "reductions.h"
#include "scalars.h"
#include "selection.h"
#include "sliced_copies.h"
#include "softmax.h"
#include "sorting.h"

#if __NPU_ARCH__ == 3510
#include "copies_of_950.h"
#include "register_shuffles.h"
#include "simt.h"
#include "vector_of_950.h"
#endif
#include "tilecalc/kernel_tiling.h"

#endif
