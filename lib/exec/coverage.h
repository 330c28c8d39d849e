#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "lib/model/execution.h"

namespace tilecalc {

/// What one core wrote to one output. Neighbouring tiles are merged, so the log stays short however many there are.
class WriteLog {
 public:
  void add(const Region& region);
  std::span<const Region> regions() const { return regions_; }

 private:
  std::vector<Region> regions_;
};

/// Reports the elements of an output that no core wrote, or that were written twice. `logs` has an entry for each core.
/// For a sound tiling the cost follows the number of regions, not of elements.
void check_written_once(std::string_view output, int64_t elements, std::span<const WriteLog* const> logs,
                        Warnings& problems);

}  // namespace tilecalc
