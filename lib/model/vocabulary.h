#pragma once

#include <cstdint>

namespace tilecalc {

/// Which types and formats a case may name. A plugin's may name all that CANN has.
enum class Vocabulary : uint8_t { kCommon, kAllOfCann };

}  // namespace tilecalc
