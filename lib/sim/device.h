#pragma once

#include <functional>

#include "lib/base/system/process.h"
#include "lib/sim/interface/host.h"
#include "lib/sim/simulator.h"

namespace tilecalc::sim {

/// Serves a program that has its own `main`: it keeps the device's memory, and runs each launch at once.
class Device {
 public:
  /// Runs the launch that a call asks for, and tells the user of it.
  using Runner = std::function<void(const HostCall&, const Launch&, int file)>;

  /// `chip` has all that the launches share. `report` gets what is found outside them, and does not return from a
  /// failure.
  Device(Launch chip, AddressSpace& space, Sites& sites, Allocations& allocations, Runner run,
         std::function<void(const RunProblem&)> report);

  int64_t serve(const HostCall& call, Site site);

 private:
  struct Place {
    Allocation* allocation;
    Range bytes;
  };

  void complain(Hazard hazard, Severity severity, const std::string& message) const;

  /// Returns nothing for an address of the host.
  std::optional<Place> place_of(const void* pointer, int64_t bytes, std::string_view verb) const;

  int64_t allocate(int64_t bytes, bool is_shared_with_host);
  void release(const void* pointer);
  void share_with_host(const Allocation& allocation);
  void store(Place place, std::span<const std::byte> bytes);
  void check_taken(Place place);
  void copy(const HostCall& call);
  void fill(const HostCall& call);
  void launch(const HostCall& call);

  Launch launch_;
  AddressSpace& space_;
  Sites& sites_;
  Allocations& allocations_;
  Runner run_;
  std::function<void(const RunProblem&)> report_;
  Descriptor file_;
  int64_t next_address_ = Allocation::kFirstAddress;
  Site site_ = 0;
  std::string_view name_;
};

}  // namespace tilecalc::sim
