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
  void add(const WriteLog& later);

  template <class Function>
  void for_each(Function function) const {
    for (const Region& region : earlier_) function(region);
    if (last_.length > 0) function(last_);
  }

 private:
  std::vector<Region> earlier_;
  Region last_;  // apart, since most logs have no other, and so allocate nothing
};

/// Returns true if the log has each element exactly once. False proves nothing. The cost follows the number of regions.
bool proves_written_once(const WriteLog& log, int64_t elements);

/// Reports the elements of an output that no core wrote, or that were written twice. `logs` has an entry for each core.
/// It goes element by element, so it is for what cannot be proved.
void report_coverage(std::string_view output, int64_t elements, std::span<const WriteLog* const> logs,
                     Warnings& problems);

}  // namespace tilecalc
