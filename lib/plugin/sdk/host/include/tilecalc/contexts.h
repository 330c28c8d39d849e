#ifndef TILECALC_CONTEXTS_H_
#define TILECALC_CONTEXTS_H_

// A context has no state of its own: each is a view of the one case that is being run.
//
// An IR index counts declared ports, and a flat index counts tensors. An absent or out-of-range tensor gives null.

#include <cstddef>
#include <cstdint>

#include "tilecalc/attributes.h"
#include "tilecalc/platform.h"
#include "tilecalc/support.h"
#include "tilecalc/tensors.h"

namespace tilecalc_host {

const gert::Tensor* FlatInput(size_t flat);
const gert::Tensor* InputOfPort(size_t port, size_t position);

/// tilecalc reads `T`'s layout from this function's debug information. The text stops the linker merging instances.
template <class T>
const char* MarkPlainStruct() {
  return __PRETTY_FUNCTION__;
}

template <class T>
inline const StructEntry kPlainStruct{nullptr, &MarkPlainStruct<T>};

/// Sets the tiling data's size and struct, and returns its buffer, or null if `size` exceeds the capacity.
void* ClaimTilingData(size_t size, const StructEntry& entry);

}  // namespace tilecalc_host

/// Defines CANN's four getters for an input. Each returns `from(tensor)`, where the tensor may be null.
#define TILECALC_INPUT_GETTERS(Result, Name, from)                                                   \
  Result GetInput##Name(size_t flat) const { return from(tilecalc_host::FlatInput(flat)); }          \
  Result GetRequiredInput##Name(size_t ir) const { return from(tilecalc_host::InputOfPort(ir, 0)); } \
  Result GetOptionalInput##Name(size_t ir) const { return from(tilecalc_host::InputOfPort(ir, 0)); } \
  Result GetDynamicInput##Name(size_t ir, size_t position) const {                                   \
    return from(tilecalc_host::InputOfPort(ir, position));                                           \
  }

namespace gert {

class AnchorInstanceInfo {
 public:
  AnchorInstanceInfo() = default;
  AnchorInstanceInfo(size_t start, size_t count) : start_(start), count_(count) {}

  size_t GetInstanceStart() const { return start_; }
  size_t GetInstanceNum() const { return count_; }

 private:
  size_t start_ = 0;
  size_t count_ = 0;
};

class ComputeNodeInfo {
 public:
  const char* GetNodeName() const { return GetNodeType(); }
  const char* GetNodeType() const;
  const RuntimeAttrs* GetAttrs() const;
  size_t GetInputsNum() const;
  size_t GetOutputsNum() const;
  size_t GetIrInputsNum() const;
  size_t GetIrOutputsNum() const;
  const AnchorInstanceInfo* GetInputInstanceInfo(size_t ir) const;
  const AnchorInstanceInfo* GetOutputInstanceInfo(size_t ir) const;
  const CompileTimeTensorDesc* GetInputTdInfo(size_t flat) const { return tilecalc_host::FlatInput(flat); }
  const CompileTimeTensorDesc* GetOutputTdInfo(size_t flat) const;
  CompileTimeTensorDesc* MutableOutputTdInfo(size_t flat) const {
    return const_cast<CompileTimeTensorDesc*>(GetOutputTdInfo(flat));
  }
};

class TilingData {
 public:
  static std::unique_ptr<uint8_t[]> CreateCap(size_t capacity);  // only for unit tests

  void* GetData();
  const void* GetData() const;
  size_t GetCapacity() const { return TILECALC_DATA_CAPACITY; }
  size_t GetDataSize() const;
  void SetDataSize(size_t size);

  template <class T>
  ge::graphStatus Append(const T& item) {
    return AppendItems(&item, sizeof(T), 1);
  }
  template <class T>
  ge::graphStatus Append(const T* items, size_t count) {
    return AppendItems(items, sizeof(T), count);
  }

 private:
  ge::graphStatus AppendItems(const void* items, size_t size, size_t count);
};

class ExtendedKernelContext {
 public:
  const ComputeNodeInfo* GetComputeNodeInfo() const { return &kNode; }
  const char* GetNodeName() const { return kNode.GetNodeName(); }
  const char* GetNodeType() const { return kNode.GetNodeType(); }
  const RuntimeAttrs* GetAttrs() const { return kNode.GetAttrs(); }
  size_t GetComputeNodeInputNum() const { return kNode.GetInputsNum(); }
  size_t GetComputeNodeOutputNum() const { return kNode.GetOutputsNum(); }
  const AnchorInstanceInfo* GetIrInputInstanceInfo(size_t ir) const { return kNode.GetInputInstanceInfo(ir); }
  const AnchorInstanceInfo* GetIrOutputInstanceInfo(size_t ir) const { return kNode.GetOutputInstanceInfo(ir); }
  const CompileTimeTensorDesc* GetOutputDesc(size_t flat) const { return kNode.GetOutputTdInfo(flat); }
  TILECALC_INPUT_GETTERS(const CompileTimeTensorDesc*, Desc, )

 private:
  static constexpr ComputeNodeInfo kNode{};
};

class TilingContext : public ExtendedKernelContext {
 public:
  TILECALC_INPUT_GETTERS(const StorageShape*, Shape, ShapeOf)
  TILECALC_INPUT_GETTERS(const Tensor*, Tensor, )
  const StorageShape* GetOutputShape(size_t flat) const;
  fe::PlatFormInfos* GetPlatformInfo() const;
  int32_t GetDeterministic() const;
  int32_t GetDeterministicLevel() const { return GetDeterministic(); }

  /// Returns null unless the operator has a `TilingParse`.
  const void* GetCompileInfo() const;
  template <class T>
  const T* GetCompileInfo() const {
    return static_cast<const T*>(GetCompileInfo());
  }

  TILECALC_INPUT_GETTERS(const Stride*, Stride, StridesOf)
  TILECALC_INPUT_GETTERS(int64_t, Offset, OffsetOf)
  bool InputIsView(size_t flat) const { return GetInputStride(flat) != nullptr; }
  bool DynamicInputIsView(size_t ir, size_t position) const { return GetDynamicInputStride(ir, position) != nullptr; }

  ge::graphStatus SetTilingKey(uint64_t key);
  ge::graphStatus SetBlockDim(uint32_t blocks);
  ge::graphStatus SetSimdNumBlocks(uint32_t blocks) { return SetBlockDim(blocks); }
  ge::graphStatus SetScheduleMode(uint32_t mode);
  ge::graphStatus SetLocalMemorySize(uint32_t size);
  ge::graphStatus SetDynUBufSize(uint32_t size) { return SetLocalMemorySize(size); }
  ge::graphStatus SetNeedAtomic(bool needed);
  bool NeedAtomic() const;
  ge::graphStatus SetTilingCond(int32_t condition);
  int32_t GetTilingCond() const;
  ge::graphStatus SetAicpuBlockDim(uint32_t /*blocks*/) { return ge::GRAPH_SUCCESS; }
  uint64_t GetTilingKey() const;
  uint32_t GetBlockDim() const;
  uint32_t GetSimdNumBlocks() const { return GetBlockDim(); }
  uint32_t GetScheduleMode() const;
  uint32_t GetLocalMemorySize() const;
  uint32_t GetDynUBufSize() const { return GetLocalMemorySize(); }

  TilingData* GetRawTilingData();

  /// Only for unit tests. Output 0 is the key, and output 1 the block dim.
  template <class T>
  T* GetOutputPointer(size_t index) const {
    return static_cast<T*>(OutputAddress(index));
  }

  /// Sets the data size to `sizeof(T)` and returns the buffer. It does not construct a `T` there.
  template <class T>
  T* GetTilingData() {
    return static_cast<T*>(tilecalc_host::ClaimTilingData(sizeof(T), tilecalc_host::kPlainStruct<T>));
  }

  /// Sets the number of workspaces and returns their sizes, which keep their values. A count above 20 gives null.
  size_t* GetWorkspaceSizes(size_t count);
  size_t GetWorkspaceNum() const;

 private:
  static const StorageShape* ShapeOf(const Tensor* tensor);
  static void* OutputAddress(size_t index);
  static const Stride* StridesOf(const Tensor* tensor);
  static int64_t OffsetOf(const Tensor* tensor) { return StridesOf(tensor) != nullptr ? tensor->GetOffset() : -1; }
};

class TilingParseContext : public ExtendedKernelContext {
 public:
  fe::PlatFormInfos* GetPlatformInfo() const;
  const char* GetCompiledJson() const;

  template <class T>
  T* GetCompiledInfo() const {
    return static_cast<T*>(CompileInfo());
  }

 private:
  static void* CompileInfo();
};

class InferShapeContext : public ExtendedKernelContext {
 public:
  TILECALC_INPUT_GETTERS(const Shape*, Shape, ShapeOf)
  TILECALC_INPUT_GETTERS(const Tensor*, Tensor, )
  Shape* GetOutputShape(size_t flat) const;

 private:
  static const Shape* ShapeOf(const Tensor* tensor);
};

class InferDataTypeContext : public ExtendedKernelContext {
 public:
  TILECALC_INPUT_GETTERS(ge::DataType, DataType, TypeOf)
  ge::DataType GetOutputDataType(size_t flat) const { return TypeOf(GetOutputDesc(flat)); }
  ge::graphStatus SetOutputDataType(size_t flat, ge::DataType type);

 private:
  static ge::DataType TypeOf(const CompileTimeTensorDesc* tensor);
};

/// A case has exact shapes, so tilecalc never calls a function that takes this context.
class InferShapeRangeContext : public ExtendedKernelContext {
 public:
  TILECALC_INPUT_GETTERS(const Range<Shape>*, ShapeRange, NoRange)
  TILECALC_INPUT_GETTERS(const TensorRange*, TensorRange, NoRange)
  Range<Shape>* GetOutputShapeRange(size_t /*flat*/) const { return nullptr; }

 private:
  static std::nullptr_t NoRange(const Tensor* /*tensor*/) { return nullptr; }
};

}  // namespace gert

#endif
