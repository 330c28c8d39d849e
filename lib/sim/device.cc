#include "lib/sim/device.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstring>

#include "lib/base/numbers.h"
#include "lib/model/plan.h"
#include "lib/tiling/split.h"

namespace tilecalc::sim {
namespace {

/// The addresses on each side of an allocation that lead to no other.
constexpr int64_t kMargin = 8 * kMiB;

constexpr std::string_view kKeep = "keep the device's memory";

int64_t room_for(int64_t bytes) { return align_up(bytes + kSlackBytes, kFileAlignment); }

void mark_defined(Allocation& allocation, Range bytes) {
  if (bytes.size > 0) {
    allocation.contents.update(bytes, [](Range /*part*/, History& known) { known.is_defined = true; });
  }
}

void raise_doubt(Allocation& allocation, const std::function<void(const RunProblem&)>& report) {
  if (!allocation.doubt) return;
  allocation.doubt->second.severity = Severity::kWarning;
  report(allocation.doubt->second);
  allocation.doubt.reset();
}

}  // namespace

Device::Device(Launch chip, AddressSpace& space, Sites& sites, Allocations& allocations, Runner run,
               std::function<void(const RunProblem&)> report)
    : launch_(std::move(chip)),
      space_(space),
      sites_(sites),
      allocations_(allocations),
      run_(std::move(run)),
      report_(std::move(report)),
      file_(file_in_memory(kKeep)) {
  if (ftruncate(file_.number(), 2 * AddressSpace::kAddresses) != 0) fail_system_call(kKeep);
}

void Device::complain(Hazard hazard, Severity severity, const std::string& message) const {
  report_({.hazard = hazard, .severity = severity, .message = message, .place = sites_.place_of(site_)});
}

std::optional<Device::Place> Device::place_of(const void* pointer, int64_t bytes, std::string_view verb) const {
  const int64_t address = space_.offset_of(reinterpret_cast<uintptr_t>(pointer));
  if (address < 0 || address >= AddressSpace::kAddresses) return std::nullopt;
  const auto found = allocations_.upper_bound(address);
  if (found == allocations_.end() || address < found->second.addresses.begin) {
    complain(Hazard::kOutOfBounds, Severity::kFailure, fmt::format("{} {} memory that has been freed", name_, verb));
    return std::nullopt;
  }
  Allocation& allocation = found->second;
  const Range wanted{.begin = address - allocation.first, .size = bytes};
  if (wanted.begin < 0 || bytes < 0 || bytes > allocation.bytes - wanted.begin) {
    complain(Hazard::kOutOfBounds, Severity::kFailure,
             fmt::format("{} {} {} bytes from byte {} of {}, which has {}", name_, verb, static_cast<uint64_t>(bytes),
                         wanted.begin, allocation.name, allocation.bytes));
  }
  return Place{.allocation = &allocation, .bytes = wanted};
}

// Addresses are used again as late as possible, so that a pointer to freed memory is told from a live one.
int64_t Device::allocate(int64_t bytes, bool is_shared_with_host) {
  if (bytes < 0 || bytes > AddressSpace::kAddresses) return 0;
  const int64_t size = room_for(bytes) + (2 * kMargin);
  for (const int64_t start : {next_address_, Allocation::kFirstAddress}) {
    int64_t begin = start;
    for (auto next = allocations_.upper_bound(begin);
         next != allocations_.end() && next->second.addresses.begin < begin + size; ++next) {
      begin = next->first;
    }
    if (begin + size > AddressSpace::kAddresses) continue;
    next_address_ = begin + size;
    Allocation made{.name = sites_.name_at(site_),
                    .bytes = bytes,
                    .addresses = {.begin = begin, .size = size},
                    .first = begin + kMargin,
                    .is_shared_with_host = is_shared_with_host,
                    .contents = Shadow(std::pmr::get_default_resource())};
    // What the host stores there by itself is not seen.
    if (is_shared_with_host) mark_defined(made, {.size = bytes});
    share_with_host(allocations_.emplace(next_address_, std::move(made)).first->second);
    return static_cast<int64_t>(space_.address_of(begin + kMargin));
  }
  return 0;
}

void Device::share_with_host(const Allocation& allocation) {
  if (!allocation.is_shared_with_host) return;
  space_.map_file({allocation.first, room_for(allocation.bytes)}, file_.number(), allocation.file_offset(), true);
}

void Device::release(const void* pointer) {
  if (pointer == nullptr) return;
  const std::optional<Place> place = place_of(pointer, 0, "frees");
  if (!place || place->bytes.begin != 0) {
    return complain(Hazard::kBadArgument, Severity::kWarning,
                    fmt::format("{} is given an address that no allocation of the device starts at", name_));
  }
  const Allocation& allocation = *place->allocation;
  for (const int64_t offset : {allocation.file_offset(), allocation.written_offset()}) {
    fallocate(file_.number(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, offset, room_for(allocation.bytes));
  }
  allocations_.erase(allocation.addresses.end());
}

void Device::store(Place place, std::span<const std::byte> bytes) {
  Allocation& allocation = *place.allocation;
  write_at(file_.number(), allocation.file_offset() + place.bytes.begin, bytes);
  mark_defined(allocation, place.bytes);
}

// These are warnings, since only the program knows which of the bytes it uses.
void Device::check_taken(Place place) {
  Allocation& allocation = *place.allocation;
  Range missing;
  allocation.contents.visit(place.bytes, [&](Range part, const History& known) {
    if (!known.is_defined) missing = {missing.size > 0 ? missing.begin : part.begin, missing.size + part.size};
  });
  if (missing.size > 0) {
    complain(Hazard::kUnwrittenOutput, Severity::kWarning,
             fmt::format("{} takes {} bytes of {}, of which {} have never been written, from byte {} on", name_,
                         place.bytes.size, allocation.name, missing.size, missing.begin));
  }
  if (allocation.doubt && place.bytes.within({allocation.doubt->first, 1}).size > 0) raise_doubt(allocation, report_);
}

void Device::copy(const HostCall& call) {
  const std::optional<Place> source = place_of(call.source, call.count, "reads");
  const std::optional<Place> target = place_of(call.target, call.count, "writes");
  if (!source && !target) return static_cast<void>(std::memmove(call.target, call.source, call.count));
  std::vector<std::byte> between(source && target ? call.count : 0);
  std::span bytes(static_cast<const std::byte*>(call.source), call.count);
  if (source) {
    const std::span room = target ? std::span(between) : std::span(static_cast<std::byte*>(call.target), call.count);
    if (!target) check_taken(*source);
    read_at(file_.number(), source->allocation->file_offset() + source->bytes.begin, room);
    bytes = room;
  }
  if (!target) return;
  store(*target, bytes);
  auto& doubt = target->allocation->doubt;
  if (doubt && target->bytes.within({doubt->first, 1}).size > 0) doubt.reset();
}

void Device::fill(const HostCall& call) {
  const std::optional<Place> target = place_of(call.target, call.count, "writes");
  if (!target) return static_cast<void>(std::memset(call.target, call.byte, call.count));
  const std::vector bytes(std::min(call.count, kMiB), static_cast<std::byte>(call.byte));
  for (const Range piece : pieces_of(target->bytes, kMiB)) {
    store({.allocation = target->allocation, .bytes = piece}, std::span(bytes).first(piece.size));
  }
}

void Device::launch(const HostCall& call) {
  if (call.count < 1 || call.count > kMostBlocks) {
    return complain(Hazard::kBadArgument, Severity::kFailure,
                    fmt::format("{} is launched on {} blocks, and takes from 1 to {}", name_, call.count, kMostBlocks));
  }
  Launch launch = launch_;
  launch.block_dim = call.count;
  int64_t bytes = 0;
  for (auto& [end, allocation] : allocations_) {
    bytes += allocation.bytes;
    raise_doubt(allocation, report_);  // it cannot be followed through another kernel
  }
  launch.time_limit = time_limit_for(bytes, launch.time_limit);
  run_(call, launch, file_.number());

  space_.unmap_global_memory();
  std::vector<std::byte> room(kMiB);
  for (auto& [end, allocation] : allocations_) {
    for (const Range written : std::exchange(allocation.written, {})) {
      if (launch.is_dry) {
        mark_defined(allocation, written);
        continue;
      }
      for (const Range piece : pieces_of(written, kMiB)) {
        read_at(file_.number(), allocation.written_offset() + piece.begin, std::span(room).first(piece.size));
        store({.allocation = &allocation, .bytes = piece}, std::span(room).first(piece.size));
      }
    }
    share_with_host(allocation);
  }
}

int64_t Device::serve(const HostCall& call, Site site) {
  site_ = site;
  name_ = call.name;
  switch (call.what) {
    case HostCall::kAllocate: return allocate(call.count, false);
    case HostCall::kAllocateShared: return allocate(call.count, true);
    case HostCall::kAskCubeCores: return launch_.cube_cores;
    case HostCall::kAskVectorCores: return launch_.vector_cores;
    case HostCall::kRelease: release(call.target); break;
    case HostCall::kCopy: copy(call); break;
    case HostCall::kFill: fill(call); break;
    case HostCall::kLaunch: launch(call); break;
    case HostCall::kSetKey: launch_.key = call.count; break;
    case HostCall::kSetMix:
      launch_.block_cubes = call.mix.cubes;
      launch_.block_vectors = call.mix.vectors;
      break;
  }
  return 0;
}

}  // namespace tilecalc::sim
