#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "lib/sim/address_space.h"
#include "lib/sim/launch.h"
#include "lib/sim/shadow.h"

namespace tilecalc::sim {

struct Allocation;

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
  Allocation* allocation = nullptr;
};

/// Memory that a program has allocated, and that outlasts its launches. It has two places in the file: one for its
/// bytes, and one for those that a launch has written, since each run of a launch must start from the same bytes.
struct Allocation {
  static constexpr int64_t kFirstAddress = AddressSpace::kLocalAddresses + (int64_t{1} << 33);

  int64_t file_offset() const { return first - kFirstAddress; }
  int64_t written_offset() const { return file_offset() + AddressSpace::kAddresses; }

  std::string name;
  int64_t bytes;
  Range addresses;  // those that are nearer to it than to another
  int64_t first;    // the address of its first byte
  bool is_shared_with_host;
  Shadow contents;               // only says which bytes are defined
  std::vector<Range> written{};  // by the last launch
  bool is_computed = false;      // some launch has written to it

  /// The first byte that depends on uninitialised memory. It matters only if the host takes it.
  std::optional<std::pair<int64_t, RunProblem>> doubt{};
};

using Allocations = std::map<int64_t, Allocation>;  // by the end of their addresses

/// The tensors of one run, in the order of the launch's, and then the workspace, the tiling data and the lists. A
/// program's allocations come last.
class GlobalMemory {
 public:
  /// The outputs reach `file` only if `keeps_outputs`, and nothing else does.
  GlobalMemory(const Launch& launch, Allocations& allocations, AddressSpace& space, int file, bool keeps_outputs,
               std::pmr::memory_resource* shadow_memory);

  std::deque<GlobalTensor>& tensors() { return tensors_; }
  const std::deque<GlobalTensor>& tensors() const { return tensors_; }
  const GlobalTensor& workspace() const { return tensors_[workspace_]; }
  uint8_t* const* arguments() const { return arguments_.data(); }

  /// Returns the tensor in whose neighbourhood an address lies, or null if it is no address of global memory.
  GlobalTensor* find(uint64_t address);

 private:
  void lay_out(int64_t end);
  void add_allocation(Allocation& allocation, int file, std::pmr::memory_resource* shadow_memory);
  void map(GlobalTensor& tensor, const Launch& launch, int file, bool keeps_outputs);

  AddressSpace& space_;
  std::deque<GlobalTensor> tensors_;
  size_t workspace_;
  std::vector<uint8_t*> arguments_;
};

}  // namespace tilecalc::sim
