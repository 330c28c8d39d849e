#pragma once

#include <deque>
#include <vector>

#include "lib/plugin/abi/messages.h"

namespace tilecalc::worker {

/// A request in the form that a plugin takes, together with the arrays that this form points to.
class Call {
 public:
  /// The call points to the texts and values in `request`, so the request must outlive it.
  TilecalcCall& prepare(const protocol::Request& request);

  const TilecalcLayout* layouts() const { return layouts_.data(); }

  /// Gives each output the shape that the case gives it, and returns true if another one had been inferred.
  bool restore_given_shapes(const protocol::Request& request);

  /// Returns what the plugin's functions have left in the call. `data` is the tiling data.
  protocol::Tiling tiling(protocol::Bytes data) const;

 private:
  struct Ports {
    std::vector<uint32_t> sizes;
    std::vector<uint8_t> are_lists;
    std::vector<TilecalcTensor> tensors;

    TilecalcPorts prepare(const std::vector<protocol::Port>& ports);
  };

  const void* address_of(const protocol::Attribute& attribute);

  TilecalcCall call_{};
  Ports inputs_;
  Ports outputs_;
  std::vector<TilecalcTensor> inferred_;  // the outputs as they were inferred, if any was restored
  std::vector<TilecalcLayout> layouts_;
  std::vector<const void*> attributes_;
  std::deque<std::vector<TilecalcList>> lists_;
};

}  // namespace tilecalc::worker
