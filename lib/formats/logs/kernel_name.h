#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tilecalc {

/// What a kernel's name says. A graph node's name, such as 2_0_11_GatherV2, says nothing.
struct KernelName {
  std::string op{};
  std::optional<uint64_t> key{};
  bool is_generated = false;  // CANN's build made the name, so `op` is an operator's type and not just any function
};

/// Reads names such as Power_<hash>_high_performance_100, te_power_<hash>_1__kernel0, copy_rows_3 and _Z9copy_rowsPh.
KernelName read_kernel_name(std::string_view name);

}  // namespace tilecalc
