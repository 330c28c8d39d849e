#ifndef TILECALC_KERNEL_CORE_H_
#define TILECALC_KERNEL_CORE_H_

// All of Ascend C that tilecalc provides. It is precompiled, and stands for `kernel_operator.h` and its parts.

#include "tilecalc/copies.h"
#include "tilecalc/debugging.h"
#include "tilecalc/elementwise.h"
#include "tilecalc/entry.h"
#include "tilecalc/library.h"
#include "tilecalc/lists.h"
#include "tilecalc/matrices.h"
#include "tilecalc/operators.h"
#include "tilecalc/order.h"
#include "tilecalc/queues.h"
#include "tilecalc/rearrangement.h"
#include "tilecalc/reductions.h"
#include "tilecalc/scalars.h"
#include "tilecalc/selection.h"
#include "tilecalc/sorting.h"

#endif
