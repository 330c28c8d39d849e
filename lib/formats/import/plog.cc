#include "lib/formats/import/source.h"

namespace tilecalc {
namespace {

RecordedTensors tensors_of(const LoggedTensors& logged) {
  constexpr uint64_t kMostTensors = 1024;
  RecordedTensors tensors;
  for (const auto& [index, text] : logged) {
    if (index >= kMostTensors) fail("a tensor has the index {}", index);
    if (means_absent(text.dtype)) continue;
    tensors.resize(index + 1);
    tensors[index] = recorded_tensor(text.shape, text.dtype, text.format);
  }
  return tensors;
}

RecordedCall call_of(const Fault& fault) {
  if (fault.inputs.empty()) {
    throw NoCase("the log has no [AIC_INFO] input lines for it, which are logged at info level");
  }
  RecordedCall call{.name = printable(fault.node_name.value_or(fault.kernel_name.value_or(""))),
                    .kernel = fault.op(),
                    .inputs = tensors_of(fault.inputs),
                    .outputs = tensors_of(fault.outputs),
                    .tiling = {.key = fault.has_doubtful_key() ? std::nullopt : fault.key()}};
  if (fault.block_dim > 0 && fault.block_dim <= INT32_MAX) call.tiling.block_dim = fault.block_dim;
  return call;
}

}  // namespace

void read_plog(const std::vector<Fault>& faults, Collection& collection) {
  for (const Fault& fault : faults) {
    const std::string kernel = fault.op();
    collection.take_record({.file = fault.file, .line = fault.line}, kernel, [&] {
      if (fault.refusal) {
        throw NoCase("its tiling refused the case, and the log has no shapes; decode shows the message");
      }
      if (fault.overflow) throw NoCase("a kernel did not compile; decode shows why");
      if (kernel.empty()) throw NoCase("the log does not name the operator");
      collection.require_known(kernel);
      collection.add(call_of(fault));
    });
  }
}

}  // namespace tilecalc
