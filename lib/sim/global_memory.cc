#include "lib/sim/global_memory.h"

#include <algorithm>
#include <cstring>

#include "lib/base/numbers.h"
#include "lib/base/system/process.h"

namespace tilecalc::sim {
namespace {

constexpr uint64_t kHalfWord = 32;

/// A kernel may read a larger struct than the host has written, and use only its start.
constexpr int64_t kTilingCapacity = 256 * kKiB;

int64_t mapped_bytes(const GlobalTensor& tensor) {
  return align_up(std::max(tensor.bytes, tensor.origin) + kSlackBytes, kFileAlignment);
}

/// Returns the words that a dynamic port points to, apart from the pointers at their end.
std::vector<uint64_t> list_header(const Argument& list, const Launch& launch) {
  std::vector<uint64_t> words = {0};
  if (launch.tensors[list.tensors.front()].shape.empty()) {
    words.insert(words.end(), {list.tensors.size() << kHalfWord, UINT32_MAX});
  } else {
    for (uint64_t index = 0; index < list.tensors.size(); ++index) {
      const std::vector<int64_t>& shape = launch.tensors[list.tensors[index]].shape;
      words.push_back((index << kHalfWord) | shape.size());
      words.insert(words.end(), shape.begin(), shape.end());
    }
  }
  words.front() = words.size() * sizeof(uint64_t);
  return words;
}

}  // namespace

GlobalMemory::GlobalMemory(const Launch& launch, Allocations& allocations, AddressSpace& space, int file,
                           bool keeps_outputs, std::pmr::memory_resource* shadow_memory)
    : space_(space), workspace_(launch.tensors.size()) {
  const auto add = [&](std::string name, Role role, int64_t bytes) -> GlobalTensor& {
    return tensors_.emplace_back(GlobalTensor{.name = std::move(name),
                                              .role = role,
                                              .bytes = bytes,
                                              .shadow = Shadow(shadow_memory),
                                              .number = tensors_.size()});
  };
  for (const LaunchTensor& given : launch.tensors) {
    add(given.name, given.role, given.bytes).starts_defined = given.role == Role::kInput || given.initial_offset;
  }
  GlobalTensor& workspace = add("the workspace", Role::kWorkspace, launch.workspace_size);
  workspace.starts_defined = false;
  workspace.origin = launch.system_workspace;
  const GlobalTensor& tiling =
      add("the tiling data", Role::kConstant, std::max(std::ssize(launch.tiling_data), kTilingCapacity));
  for (const Argument& argument : launch.arguments) {
    if (!argument.is_list || argument.tensors.empty()) continue;
    add("a list of tensors", Role::kConstant,
        (list_header(argument, launch).size() + argument.tensors.size()) * sizeof(uint64_t));
  }
  lay_out(allocations.empty() ? AddressSpace::kAddresses : Allocation::kFirstAddress);
  for (GlobalTensor& tensor : tensors_) map(tensor, launch, file, keeps_outputs);

  std::memcpy(tiling.data, launch.tiling_data.data(), launch.tiling_data.size());
  const auto pass = [&](std::byte* address) { arguments_.push_back(reinterpret_cast<uint8_t*>(address)); };
  size_t next_list = tiling.number + 1;
  for (const Argument& argument : launch.arguments) {
    if (argument.tensors.empty() || !argument.is_list) {
      pass(argument.tensors.empty() ? nullptr : tensors_[argument.tensors.front()].data);
      continue;
    }
    std::vector<uint64_t> words = list_header(argument, launch);
    for (const uint64_t index : argument.tensors) words.push_back(reinterpret_cast<uintptr_t>(tensors_[index].data));
    std::ranges::copy(std::as_bytes(std::span(words)), tensors_[next_list].data);
    pass(tensors_[next_list++].data);
  }
  pass(workspace.data + workspace.origin);
  pass(tiling.data);
  for (auto& [end, allocation] : allocations) add_allocation(allocation, file, shadow_memory);
}

void GlobalMemory::add_allocation(Allocation& allocation, int file, std::pmr::memory_resource* shadow_memory) {
  GlobalTensor& tensor = tensors_.emplace_back(GlobalTensor{.name = allocation.name,
                                                            .role = Role::kAllocation,
                                                            .bytes = allocation.bytes,
                                                            .shadow = Shadow(shadow_memory),
                                                            .number = tensors_.size(),
                                                            .addresses = allocation.addresses,
                                                            .data = space_.first() + allocation.first,
                                                            .allocation = &allocation});
  allocation.contents.visit({.size = tensor.bytes}, [&](Range part, const History& known) {
    tensor.starts_defined = tensor.starts_defined && known.is_defined;
    tensor.shadow.update(part, [&](Range /*part*/, History& history) { history = known; });
  });
  space_.map_file({allocation.first, mapped_bytes(tensor)}, file, allocation.file_offset(), false);
}

// An offset that has wrapped in 32 bits points forwards, so most of a tensor's spare addresses follow it.
void GlobalMemory::lay_out(int64_t end) {
  int64_t spare = end - AddressSpace::kLocalAddresses;
  for (const GlobalTensor& tensor : tensors_) {
    spare = tensor.bytes < 0 || tensor.bytes > spare ? -1 : spare - mapped_bytes(tensor);
  }
  const int64_t gap = align_down(spare / std::ssize(tensors_), 8 * kFileAlignment);
  if (gap <= 0) fail("the tensors and the workspace need more than {}", size_text(end - AddressSpace::kLocalAddresses));
  int64_t next = AddressSpace::kLocalAddresses;
  for (GlobalTensor& tensor : tensors_) {
    tensor.addresses = {.begin = next, .size = gap + mapped_bytes(tensor)};
    tensor.data = space_.first() + next + (gap / 4);
    next = tensor.addresses.end();
  }
  space_.unmap_global_memory();
}

void GlobalMemory::map(GlobalTensor& tensor, const Launch& launch, int file, bool keeps_outputs) {
  const Range addresses{.begin = tensor.data - space_.first(), .size = mapped_bytes(tensor)};
  if (launch.is_dry || tensor.number >= workspace_) return space_.map_zeros(addresses);
  const LaunchTensor& given = launch.tensors[tensor.number];
  space_.map_file(addresses, file, given.file_offset, keeps_outputs && given.role != Role::kInput);
  if (given.role == Role::kInput) space_.prepare_to_read(addresses);
  if (given.initial_offset) read_at(file, *given.initial_offset, {tensor.data, static_cast<size_t>(tensor.bytes)});
}

GlobalTensor* GlobalMemory::find(uint64_t address) {
  const int64_t offset = space_.offset_of(address);
  const auto is_before = [&](const GlobalTensor& tensor) { return tensor.addresses.end() <= offset; };
  const auto found = std::ranges::partition_point(tensors_, is_before);
  return found != tensors_.end() && found->addresses.begin <= offset ? &*found : nullptr;
}

}  // namespace tilecalc::sim
