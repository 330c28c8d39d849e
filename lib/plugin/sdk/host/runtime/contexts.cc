#include "current_case.h"

namespace tilecalc_host {
namespace {

TilecalcTiling& Tiling() { return Runtime::Get().call->tiling; }

fe::PlatFormInfos* PlatformInfos() {
  static fe::PlatFormInfos infos;
  return &infos;
}

template <class T>
ge::graphStatus Store(T& place, T value) {
  place = value;
  return ge::GRAPH_SUCCESS;
}

}  // namespace

const gert::Tensor* FlatInput(size_t flat) {
  const Runtime& runtime = Runtime::Get();
  if (flat >= runtime.inputs.first_moved) runtime.NoteUse(TILECALC_USES_MOVED_INDEX);
  return runtime.inputs.At(flat);
}

const gert::Tensor* InputOfPort(size_t port, size_t position) {
  const gert::AnchorInstanceInfo* tensors = Runtime::Get().inputs.Port(port);
  if (tensors == nullptr || position >= tensors->GetInstanceNum()) return nullptr;
  return Runtime::Get().inputs.At(tensors->GetInstanceStart() + position);
}

void* ClaimTilingData(size_t size, const StructEntry& entry) {
  if (size > TILECALC_DATA_CAPACITY) return nullptr;
  Tiling().data_size = size;
  Runtime::Get().claims.push_back({Naming::kPlainStruct, entry.number, size});
  return Runtime::Get().call->data;
}

}  // namespace tilecalc_host

namespace gert {

using tilecalc_host::Runtime;
using tilecalc_host::Store;
using tilecalc_host::Tiling;

const void* Tensor::GetAddr() const {
  const Runtime& runtime = Runtime::Get();
  for (size_t port = 0; values_ == nullptr && port < runtime.inputs.ports.size(); ++port) {
    for (size_t position = 0; position < runtime.inputs.ports[port].GetInstanceNum(); ++position) {
      if (tilecalc_host::InputOfPort(port, position) == this) runtime.extension->port_without_values = port + 1;
    }
  }
  return values_;
}

const char* ComputeNodeInfo::GetNodeType() const { return Runtime::Get().op->name.c_str(); }
const RuntimeAttrs* ComputeNodeInfo::GetAttrs() const { return &Runtime::Get().attributes; }
size_t ComputeNodeInfo::GetInputsNum() const { return Runtime::Get().inputs.flat.size(); }
size_t ComputeNodeInfo::GetOutputsNum() const { return Runtime::Get().outputs.flat.size(); }
size_t ComputeNodeInfo::GetIrInputsNum() const { return Runtime::Get().inputs.ports.size(); }
size_t ComputeNodeInfo::GetIrOutputsNum() const { return Runtime::Get().outputs.ports.size(); }
const AnchorInstanceInfo* ComputeNodeInfo::GetInputInstanceInfo(size_t ir) const {
  return Runtime::Get().inputs.Port(ir);
}
const AnchorInstanceInfo* ComputeNodeInfo::GetOutputInstanceInfo(size_t ir) const {
  return Runtime::Get().outputs.Port(ir);
}
const CompileTimeTensorDesc* ComputeNodeInfo::GetOutputTdInfo(size_t flat) const {
  return Runtime::Get().outputs.At(flat);
}

void* TilingData::GetData() { return Runtime::Get().call->data; }
const void* TilingData::GetData() const { return Runtime::Get().call->data; }
size_t TilingData::GetDataSize() const { return Tiling().data_size; }
void TilingData::SetDataSize(size_t size) { Tiling().data_size = size; }

ge::graphStatus TilingData::AppendItems(const void* items, size_t size, size_t count) {
  const size_t used = GetDataSize();
  if (used > GetCapacity() || count > (GetCapacity() - used) / size) return ge::GRAPH_FAILED;
  std::copy_n(static_cast<const char*>(items), size * count, static_cast<char*>(GetData()) + used);
  SetDataSize(used + (size * count));
  return ge::GRAPH_SUCCESS;
}

const StorageShape* TilingContext::ShapeOf(const Tensor* tensor) {
  return tensor != nullptr ? &tensor->GetShape() : nullptr;
}
const Stride* TilingContext::StridesOf(const Tensor* tensor) {
  return tensor != nullptr && tensor->GetOffset() != Tensor::kNoView ? &tensor->GetStride() : nullptr;
}
const StorageShape* TilingContext::GetOutputShape(size_t flat) const {
  return ShapeOf(Runtime::Get().outputs.At(flat));
}
fe::PlatFormInfos* TilingContext::GetPlatformInfo() const { return tilecalc_host::PlatformInfos(); }

int32_t TilingContext::GetDeterministic() const { return Runtime::Get().settings.deterministic; }

ge::graphStatus TilingContext::SetNeedAtomic(bool needed) {
  uint32_t& uses = Runtime::Get().extension->uses;
  uses = needed ? uses | TILECALC_USES_INITIAL_VALUES : uses & ~TILECALC_USES_INITIAL_VALUES;
  return ge::GRAPH_SUCCESS;
}

bool TilingContext::NeedAtomic() const { return (Runtime::Get().extension->uses & TILECALC_USES_INITIAL_VALUES) != 0; }
int32_t TilingContext::GetTilingCond() const { return Runtime::Get().tiling_condition; }

ge::graphStatus TilingContext::SetTilingCond(int32_t condition) {
  Runtime::Get().tiling_condition = condition;
  return ge::GRAPH_SUCCESS;
}

const void* TilingContext::GetCompileInfo() const {
  const Runtime& runtime = Runtime::Get();
  if (runtime.compile_info) runtime.NoteUse(TILECALC_USES_COMPILE_INFO);
  return runtime.compile_info.get();
}

ge::graphStatus TilingContext::SetTilingKey(uint64_t key) { return Store(Tiling().key, key); }
ge::graphStatus TilingContext::SetBlockDim(uint32_t blocks) { return Store(Tiling().block_dim, blocks); }
ge::graphStatus TilingContext::SetLocalMemorySize(uint32_t size) {
  return Store(Runtime::Get().local_memory_size, size);
}

ge::graphStatus TilingContext::SetScheduleMode(uint32_t mode) {
  Tiling().has_schedule_mode = 1;
  return Store(Tiling().schedule_mode, mode);
}

uint64_t TilingContext::GetTilingKey() const { return Tiling().key; }
uint32_t TilingContext::GetBlockDim() const { return Tiling().block_dim; }
uint32_t TilingContext::GetScheduleMode() const { return Tiling().schedule_mode; }
uint32_t TilingContext::GetLocalMemorySize() const { return Runtime::Get().local_memory_size; }
size_t TilingContext::GetWorkspaceNum() const { return Runtime::Get().workspace_count; }

TilingData* TilingContext::GetRawTilingData() {
  static TilingData data;
  return &data;
}

size_t* TilingContext::GetWorkspaceSizes(size_t count) {
  if (count > Runtime::kMostWorkspaces) return nullptr;
  Runtime::Get().workspace_count = count;
  return Runtime::Get().workspaces.data();
}

fe::PlatFormInfos* TilingParseContext::GetPlatformInfo() const { return tilecalc_host::PlatformInfos(); }
void* TilingParseContext::CompileInfo() { return Runtime::Get().compile_info.get(); }

const char* TilingParseContext::GetCompiledJson() const {
  const char* given = Runtime::Get().settings.compile_info;
  return given != nullptr ? given : "{}";
}

const Shape* InferShapeContext::ShapeOf(const Tensor* tensor) {
  return tensor != nullptr ? &tensor->GetOriginShape() : nullptr;
}

Shape* InferShapeContext::GetOutputShape(size_t flat) const {
  Tensor* tensor = Runtime::Get().outputs.At(flat);
  if (tensor == nullptr) return nullptr;
  Runtime::Get().are_outputs_fetched[flat] = true;
  return &tensor->MutableOriginShape();
}

ge::DataType InferDataTypeContext::TypeOf(const CompileTimeTensorDesc* tensor) {
  return tensor != nullptr ? tensor->GetDataType() : ge::DT_UNDEFINED;
}

ge::graphStatus InferDataTypeContext::SetOutputDataType(size_t flat, ge::DataType type) {
  Tensor* tensor = Runtime::Get().outputs.At(flat);
  if (tensor == nullptr) return ge::GRAPH_FAILED;
  tensor->SetDataType(type);
  return ge::GRAPH_SUCCESS;
}

}  // namespace gert
