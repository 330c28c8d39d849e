#pragma once

#include <deque>
#include <span>
#include <vector>

#include "lib/plugin/abi/channel.h"
#include "lib/plugin/abi/interface.h"

namespace tilecalc::worker {

/// One case as the plugin takes it, with all that it points to. `lib/plugin/request.cc` writes what this reads.
class Call {
 public:
  /// Texts and values stay in the parcel.
  void read(wire::Reader& parcel);

  TilecalcCall& get() { return call_; }
  const TilecalcCall& get() const { return call_; }
  std::span<const TilecalcTensor> outputs() const { return outputs_.tensors; }

 private:
  struct Ports {
    std::vector<uint32_t> sizes;
    std::vector<uint8_t> are_lists;
    std::vector<TilecalcTensor> tensors;

    TilecalcPorts read(wire::Reader& parcel);
  };

  const void* read_attribute(wire::Reader& parcel);

  TilecalcCall call_{};
  Ports inputs_;
  Ports outputs_;
  std::vector<const void*> attributes_;
  std::deque<std::vector<TilecalcList>> lists_;
};

}  // namespace tilecalc::worker
