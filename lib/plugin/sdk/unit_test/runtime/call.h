#ifndef TILECALC_UNIT_TEST_CALL_H_
#define TILECALC_UNIT_TEST_CALL_H_

#include "expectation.h"
#include "tilecalc/unit_test/fakers.h"
#include "tilecalc/unit_test/hardware_info.h"

namespace tilecalc_test {

struct FakedTensor {
  bool is_present = true;
  gert::StorageShape shape;
  ge::DataType dtype = ge::DT_FLOAT;
  ge::Format format = ge::FORMAT_ND;
  ge::Format origin_format = ge::FORMAT_ND;
  const void* values = nullptr;
  gert::Stride strides;
  int64_t offset = gert::Tensor::kNoView;
};

/// The inputs of a call, or its outputs.
struct FakedSide {
  std::vector<uint32_t> counts;  // of each port's tensors
  std::vector<FakedTensor> tensors;

  /// Adds tensors as needed.
  FakedTensor& At(size_t index);
};

/// What a test has said about a call of the tiling function, or of `TilingParse`.
struct Call : std::enable_shared_from_this<Call> {
  FakedSide inputs;
  FakedSide outputs;
  bool keeps_absent = false;  // an absent input keeps its index
  std::vector<std::pair<std::string, AnyValue>> attributes;
  Pointee compile_info;
  std::string compile_text;  // only for `TilingParse`
  int32_t deterministic = 0;
  size_t capacity = 4096;          // for tiling data
  bool is_for_built_chip = false;  // the helper takes the soc from the test's build
};

/// The platform that the test has described, by section. There is only one at a time.
std::map<std::string, Section>& FakedPlatform();

/// Describes the platform of `TilingContextPara`, which has only two figures of its own. `soc` may be empty.
void FakeUsualPlatform(uint64_t cores, uint64_t ub_size, const std::string& soc);

/// Stands for `TilingParse`. It remembers the text, and lets `CompileInfoJson` tell what the test writes afterwards.
void NoteParse(const Call& parse);

/// Gives the `text` that was parsed into a compile info, and the `bytes` that the test has set itself.
std::string CompileInfoJson(const Pointee& compile_info);

/// Stands for the tiling function of `op`. It reports the call with what the test expects of it, which it finds out
/// unless that is `stated`, and leaves an answer in the context.
ge::graphStatus Tile(const std::string& op, const Call& call, const std::optional<Expectation>& stated = std::nullopt);

}  // namespace tilecalc_test

#endif
