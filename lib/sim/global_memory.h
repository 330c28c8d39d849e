#pragma once

#include <deque>
#include <string>
#include <vector>

#include "lib/sim/address_space.h"
#include "lib/sim/launch.h"
#include "lib/sim/shadow.h"

namespace tilecalc::sim {

struct GlobalTensor {
  std::string name;
  Role role;
  int64_t bytes;
  Shadow shadow;
  bool starts_defined = true;
  int64_t origin = 0;  // the byte that the kernel's argument points to, from which messages count
  size_t number = 0;
  Range addresses{};  // those that are nearer to it than to another tensor
  std::byte* data = nullptr;
  int64_t moved_bytes = 0;
  int64_t longest_write = 0;
};

/// The tensors of one run, in the order of the launch's, and then the workspace, the tiling data and the lists.
class GlobalMemory {
 public:
  /// The outputs reach `file` only if `keeps_outputs`, and nothing else does.
  GlobalMemory(const Launch& launch, AddressSpace& space, int file, bool keeps_outputs,
               std::pmr::memory_resource* shadow_memory);

  std::deque<GlobalTensor>& tensors() { return tensors_; }
  const std::deque<GlobalTensor>& tensors() const { return tensors_; }
  const GlobalTensor& workspace() const { return tensors_[workspace_]; }
  uint8_t* const* arguments() const { return arguments_.data(); }

  /// Returns the tensor in whose neighbourhood an address lies, or null if it is no address of global memory.
  GlobalTensor* find(uint64_t address);

 private:
  void lay_out();
  void map(GlobalTensor& tensor, const Launch& launch, int file, bool keeps_outputs);

  AddressSpace& space_;
  std::deque<GlobalTensor> tensors_;
  size_t workspace_;
  std::vector<uint8_t*> arguments_;
};

}  // namespace tilecalc::sim
