#pragma once

#include <deque>
#include <vector>

#include "lib/plugin/abi/messages.h"
#include "lib/plugin/client/binding.h"

namespace tilecalc::plugin {

class RequestWriter {
 public:
  /// Makes the request for a case. It points into the arguments and into this writer, and lasts until the next call.
  /// This throws if the values of an input cannot be read. Any guess about those values is added to `assumed`.
  const protocol::Request& request_for(uint32_t op_number, const Case& request, const Slots& slots,
                                       const Binding& binding, std::vector<Message>& assumed);

 private:
  protocol::Bytes values_for(const GivenTensor& given, const TensorType& type, std::vector<Message>& assumed);

  template <class T>
  protocol::Attribute attribute_for(const T& value);

  protocol::Request request_{};
  std::vector<Tensor> values_;
  int64_t value_bytes_ = 0;
  std::deque<std::vector<uint8_t>> bool_lists_;  // each list of bools, as bytes
};

/// The result points into the argument.
protocol::Platform platform_for(const Platform& platform);

}  // namespace tilecalc::plugin
