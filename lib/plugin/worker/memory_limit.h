#pragma once

#include <cstdint>

namespace tilecalc::worker {

/// Lets this process grow by so many bytes of addresses, and no more. So code that allocates in a loop does not take
/// all of this machine's memory before it times out.
void limit_growth(int64_t bytes);

/// Goes back to the limit that the process started with.
void lift_growth_limit();

}  // namespace tilecalc::worker
