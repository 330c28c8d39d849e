#ifndef TILECALC_CORE_H_
#define TILECALC_CORE_H_

// Most of CANN's include paths lead to this header, and `tilecalc build` includes it before every source.

// Sources use these headers without including them. <climits> is left out, because some sources define its names.
#include <algorithm>
#include <array>
#include <cinttypes>
#include <cmath>
#include <cstring>
#include <functional>
#include <iostream>
#include <limits>
#include <map>
#include <memory>
#include <mutex>
#include <numeric>
#include <set>
#include <sstream>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "tilecalc/contexts.h"
#include "tilecalc/op_def.h"
#include "tilecalc/op_impl.h"
#include "tilecalc/platform.h"
#include "tilecalc/secure_c.h"
#include "tilecalc/tensors.h"
#include "tilecalc/tiling_def.h"
#include "tilecalc/types.h"

namespace AscendC {}

using std::map;
using std::string;
using std::vector;

#endif
