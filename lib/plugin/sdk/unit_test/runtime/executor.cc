#include "tilecalc/unit_test/executor.h"

#include "call.h"
#include "probe.h"
#include "report.h"

namespace tilecalc_test {
namespace {

using Parameters = gert::TilingContextPara;

FakedTensor TensorOf(const Parameters::TensorDescription& given) {
  const Dialect dialect = GetSettings().dialect;
  const bool has_other = given.otherFormat_ != ge::FORMAT_END;
  FakedTensor tensor;
  tensor.shape = given.shape_;
  tensor.dtype = given.dtype_;
  tensor.format = tensor.origin_format = given.format_;
  tensor.values = given.isConst_ ? given.constValue_ : nullptr;
  if (dialect == Dialect::kNn) tensor.origin_format = has_other ? given.otherFormat_ : ge::FORMAT_ND;
  if (dialect == Dialect::kCv && has_other) tensor.format = given.otherFormat_;
  return tensor;
}

FakedSide SideOf(const Parameters::Tensors& tensors, const Parameters::Counts& counts) {
  FakedSide side{counts.empty() ? Parameters::Counts(tensors.size(), 1) : counts, {}};
  std::transform(tensors.begin(), tensors.end(), std::back_inserter(side.tensors), TensorOf);
  return side;
}

ge::graphStatus Execute(const Parameters& given, const std::optional<Expectation>& stated) {
  const Dialect dialect = GetSettings().dialect;
  Call call;
  call.inputs = SideOf(given.inputTensorDesc_, given.inputInstanceNum_);
  call.outputs = SideOf(given.outputTensorDesc_, given.outputInstanceNum_);
  call.keeps_absent = dialect == Dialect::kTransformer && given.inputInstanceNum_.empty();
  for (FakedTensor& input : call.inputs.tensors) {
    input.is_present = dialect != Dialect::kTransformer || !input.shape.GetStorageShape().IsScalar();
  }
  for (const auto& [name, value] : given.attrs_) call.attributes.emplace_back(name, value);
  call.compile_info = given.compileInfo_;
  call.capacity = given.tilingDataSize_;
  call.is_for_built_chip = dialect == Dialect::kMath || dialect == Dialect::kNn;
  const bool has_default_soc = dialect == Dialect::kTransformer && given.socVersion_.empty();
  FakeUsualPlatform(given.coreNum_, given.ubSize_, has_default_soc ? "Ascend910B" : given.socVersion_);
  return Tile(given.opName_, call, stated);
}

/// A test that expects a failure has nothing else compared.
void ExecuteExpecting(const Parameters& call, ge::graphStatus status, const std::vector<size_t>& workspaces,
                      Expectation expectation) {
  if (!workspaces.empty()) expectation.workspaces.emplace(workspaces.begin(), workspaces.end());
  if (status != ge::GRAPH_SUCCESS) expectation = {};
  expectation.status = status;
  Execute(call, expectation);
}

}  // namespace
}  // namespace tilecalc_test

using tilecalc_test::Expectation;

void ExecuteTestCase(const gert::TilingContextPara& call, ge::graphStatus status, uint64_t key,
                     const std::string& words, const std::vector<size_t>& workspaces, uint64_t skipped_words) {
  Expectation expectation;
  expectation.key = key;
  size_t size = 8 * skipped_words;
  for (const uint64_t word : tilecalc_test::IntegersIn(words)) {
    expectation.SetWord(size, 8, word);
    size += 8;
    expectation.most_size = size + 7;  // part of a word is not printed
  }
  tilecalc_test::ExecuteExpecting(call, status, workspaces, expectation);
}

void ExecuteTestCase(const gert::TilingContextPara& call, ge::graphStatus status, uint64_t key,
                     const std::vector<size_t>& workspaces) {
  ExecuteTestCase(call, status, key, EMPTY_EXPECT_TILING_DATA, workspaces);
}

void ExecuteTestCaseForEle(const gert::TilingContextPara& call, ge::graphStatus status, bool checks_key, uint64_t key,
                           bool checks_data, const std::string& fields, const std::vector<size_t>& workspaces) {
  Expectation expectation;
  if (checks_key) expectation.key = key;
  size_t offset = 0;
  for (const uint64_t field : tilecalc_test::IntegersIn(checks_data ? fields : "")) {
    const size_t width = offset == 8 || offset == 12 ? 4 : 8;
    expectation.SetWord(offset, width, field);
    offset += width;
  }
  tilecalc_test::ExecuteExpecting(call, status, workspaces, expectation);
}

bool ExecuteTiling(const gert::TilingContextPara& call, TilingInfo& info) {
  if (tilecalc_test::Execute(call, std::nullopt) != ge::GRAPH_SUCCESS) return false;
  gert::TilingContext context;
  info.tilingKey = static_cast<int64_t>(context.GetTilingKey());
  info.blockNum = context.GetBlockDim();
  const size_t* sizes = context.GetWorkspaceSizes(context.GetWorkspaceNum());
  info.workspaceSizes.insert(info.workspaceSizes.end(), sizes, sizes + context.GetWorkspaceNum());
  const gert::TilingData& data = *context.GetRawTilingData();
  info.tilingDataSize = data.GetDataSize();
  info.tilingData = std::make_unique<uint8_t[]>(data.GetCapacity());
  std::memcpy(info.tilingData.get(), data.GetData(), data.GetCapacity());
  return true;
}
